// The palette is by median cut (Heckbert, "Color Image Quantization for Frame Buffer Display", 1982), but each cut is
// made at the mean, in the box with the largest squared error.

#include "images/paletted.h"

#include "images/images.h"

#include <algorithm>
#include <array>
#include <span>

namespace tessera::inline images {
namespace {

constexpr std::size_t paletteSize = 256;

struct Texel {
    glm::dvec3 color;
    std::size_t place;
};

/// Texels that get one colour.
struct ColorBox {
    explicit ColorBox(std::span<Texel> members) : texels(members)
    {
        for (const Texel& texel : texels)
            mean += texel.color;
        mean /= double(std::max<std::size_t>(texels.size(), 1));
        glm::dvec3 spread(0);
        for (const Texel& texel : texels)
            spread += (texel.color - mean) * (texel.color - mean);
        widest = spread.r >= spread.g && spread.r >= spread.b ? 0 : spread.g >= spread.b ? 1 : 2;
        error = spread.r + spread.g + spread.b;
    }

    std::span<Texel> texels;
    glm::dvec3 mean{0};
    double error = 0;
    int widest = 0;
};

std::vector<ColorBox> cutIntoBoxes(std::span<Texel> texels, std::size_t most)
{
    std::vector<ColorBox> boxes = {ColorBox(texels)};
    while (boxes.size() < most) {
        ColorBox& worst = *std::ranges::max_element(boxes, {}, &ColorBox::error);
        if (worst.error == 0)
            break;
        const std::span<Texel> all = worst.texels;
        const auto isLow = [&](const Texel& texel) { return texel.color[worst.widest] <= worst.mean[worst.widest]; };
        const auto low = std::size_t(std::partition(all.begin(), all.end(), isLow) - all.begin());
        worst = ColorBox(all.first(low));
        boxes.emplace_back(all.subspan(low));
    }
    return boxes;
}

std::string bmpHeaders(const RgbaImage& image, std::size_t pixelBytes)
{
    constexpr std::size_t infoSize = 40;
    constexpr std::size_t pixelsStart = 14 + infoSize + 4 * paletteSize;
    constexpr std::size_t onePlaneOfEightBits = 8 << 16 | 1;
    const std::array<std::size_t, 13> fields = {pixelsStart + pixelBytes,
                                                0,
                                                pixelsStart,
                                                infoSize,
                                                std::size_t(image.size.x),
                                                std::size_t(image.size.y),
                                                onePlaneOfEightBits,
                                                0,
                                                pixelBytes,
                                                0,
                                                0,
                                                paletteSize,
                                                0};
    std::string headers = "BM";
    for (const std::size_t field : fields) {
        for (int shift = 0; shift < 32; shift += 8)
            headers += char(field >> shift);
    }
    return headers;
}

} // namespace

std::string encodePalettedBmp(const RgbaImage& image)
{
    const auto width = std::size_t(image.size.x);
    const std::size_t stride = (width + 3) / 4 * 4;
    std::vector<Texel> opaque;
    for (std::size_t pixel = 0; pixel < width * image.size.y; ++pixel) {
        const glm::u8vec4& rgba = image.all()[pixel];
        if (rgba.a >= 128)
            opaque.push_back({glm::dvec3(rgba), (image.size.y - 1 - pixel / width) * stride + pixel % width});
    }
    std::string indices(stride * image.size.y, char(paletteSize - 1));
    std::string palette(4 * paletteSize, 0);
    const std::vector<ColorBox> boxes = cutIntoBoxes(opaque, paletteSize - (hasTransparency(image) ? 1 : 0));
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        for (int channel = 0; channel < 3; ++channel)
            palette[4 * index + channel] = char(std::lround(boxes[index].mean[2 - channel]));
        for (const Texel& texel : boxes[index].texels)
            indices[texel.place] = char(index);
    }
    return bmpHeaders(image, indices.size()) + palette + indices;
}

} // namespace tessera::inline images
