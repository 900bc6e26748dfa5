#include "images/images.h"

#include "base/bilinear.h"
#include "base/parallel.h"
#include "base/srgb.h"
#include "images/raw_image.h"

#include <stb_image_resize.h>

#include <algorithm>

namespace tessera::inline images {
namespace {

/// The texel of an image that lies nearest to a texel of one with a larger size.
glm::u8vec4 texelUnder(const RgbaImage& image, const glm::ivec2& size, const glm::ivec2& texel)
{
    return image.at(texel * image.size / size);
}

/// The same, but filtered.
glm::vec4 blendUnder(const RgbaImage& image, const glm::ivec2& size, const glm::ivec2& texel)
{
    const glm::dvec2 place = (glm::dvec2(texel) + 0.5) * glm::dvec2(image.size) / glm::dvec2(size) - 0.5;
    return filterLinearly(place, [&](int x, int y) {
        return glm::vec4(image.at(glm::clamp(glm::ivec2(x, y), glm::ivec2(0), image.size - 1)));
    });
}

RgbaImage decodeOrWhite(std::string_view bytes)
{
    return bytes.empty() ? makeImage<glm::u8vec4>({1, 1}, {glm::u8vec4(255)}) : decodeTexture(bytes);
}

/// But for what lossy compression adds.
bool isGrey(const RgbaImage& image)
{
    double tint = 0;
    for (const glm::u8vec4& pixel : image.all())
        tint += std::abs(pixel.b - pixel.r) + std::abs(pixel.b - pixel.g);
    return tint < 24.0 * image.size.x * image.size.y;
}

std::string encodeWithAlphaIfAny(const RgbaImage& image)
{
    return hasTransparency(image) ? encodePng(image) : encodePng(transformImage<glm::u8vec3>(image, std::identity()));
}

} // namespace

std::optional<ImageType> identifyImage(std::string_view bytes)
{
    const ImageType type = imageTypeBySignature(bytes);
    const std::string_view extension = type.extension;
    const bool hasDecoder = extension != ".avif" && extension != ".ktx2" && extension != ".dds";
    return !hasDecoder || decodeRaw(bytes) ? std::optional(type) : std::nullopt;
}

std::string whyNoImage(std::string_view bytes)
{
    return decodeRaw(bytes).fault();
}

RgbaImage decodeTexture(std::string_view bytes)
{
    return decodeRaw(bytes).toRgba();
}

std::string convertToPng(std::string_view bytes)
{
    const RgbaImage image = decodeTexture(bytes);
    return image.pixels ? encodeWithAlphaIfAny(image) : "";
}

bool hasTransparency(const RgbaImage& image)
{
    return std::ranges::any_of(image.all(), [](const glm::u8vec4& pixel) { return pixel.a < 255; });
}

RgbaImage resized(const RgbaImage& image, const glm::ivec2& size, Content content)
{
    if (image.size == size)
        return image;
    Buffer<glm::u8vec4> pixels(std::size_t(size.x) * size.y);
    if (!stbir_resize_uint8_generic(&image.pixels[0].r, image.size.x, image.size.y, 0, &pixels[0].r, size.x, size.y, 0,
                                    4, 3, 0, STBIR_EDGE_WRAP, STBIR_FILTER_DEFAULT,
                                    content == Content::Colors ? STBIR_COLORSPACE_SRGB : STBIR_COLORSPACE_LINEAR,
                                    nullptr))
        throw std::bad_alloc();
    return makeImage(size, std::move(pixels));
}

std::optional<glm::ivec2> sizeForBoth(const RgbaImage& a, const RgbaImage& b)
{
    const glm::ivec2 size = glm::max(a.size, b.size);
    return a.pixels && b.pixels && !RawImage{size}.isTooLarge() ? std::optional(size) : std::nullopt;
}

std::string withOpacityMap(std::string_view color, std::string_view opacity)
{
    const RgbaImage base = decodeOrWhite(color);
    const RgbaImage mask = decodeTexture(opacity);
    const auto size = sizeForBoth(base, mask);
    const int channel = hasTransparency(mask) ? 3 : 0;
    const auto pixelAt = [&](const glm::ivec2& texel) {
        return glm::u8vec4(glm::u8vec3(texelUnder(base, *size, texel)), texelUnder(mask, *size, texel)[channel]);
    };
    return size ? encodePng(generateImage<glm::u8vec4>(*size, pixelAt)) : "";
}

std::string withOcclusion(std::string_view color, std::string_view occlusion, const JobControl& job)
{
    const RgbaImage base = decodeOrWhite(color);
    const RgbaImage open = decodeTexture(occlusion);
    const auto size = sizeForBoth(base, open);
    if (!size)
        return {};
    Buffer<glm::u8vec4> pixels(std::size_t(size->x) * size->y);
    parallelForEach(pixels.size(), job, [&](std::size_t index) {
        const glm::ivec2 texel(index % size->x, index / size->x);
        const glm::vec4 own = blendUnder(base, *size, texel);
        const float light = blendUnder(open, *size, texel).r / 255;
        for (int k = 0; k < 4; ++k)
            pixels[index][k] = std::uint8_t(std::lround(k == 3 ? own.a : 255 * toSrgb(toLinear(own[k] / 255) * light)));
    });
    return encodeWithAlphaIfAny(makeImage(*size, std::move(pixels)));
}

bool hasSoftAlpha(std::string_view bytes)
{
    const RgbaImage image = decodeTexture(bytes);
    std::size_t shown = 0;
    std::size_t partial = 0;
    for (const glm::u8vec4& pixel : image.all()) {
        shown += pixel.a > 16;
        partial += pixel.a > 16 && pixel.a < 240;
    }
    return 4 * partial > shown;
}

std::string normalsOfHeights(std::string_view bytes)
{
    const RgbaImage heights = decodeTexture(bytes);
    if (!isGrey(heights))
        return {};
    // No format says how high white is. A hundredth of the picture's width looks as most programs show it.
    const float risePerStep = 0.01F * float(heights.size.x) / 255;
    return encodePng(generateImage<glm::u8vec3>(heights.size, [&](const glm::ivec2& texel) {
        const auto beside = [&](int x, int y) {
            return float(heights.at((texel + glm::ivec2(x, y) + heights.size) % heights.size).r) * risePerStep;
        };
        const glm::vec3 normal =
            glm::normalize(glm::vec3(beside(-1, 0) - beside(1, 0), beside(0, 1) - beside(0, -1), 2));
        return glm::round(127.5F * (normal + 1.0F));
    }));
}

std::string packGreenAndBlue(std::string_view green, std::string_view blue, bool invertsGreen)
{
    const RgbaImage first = decodeOrWhite(green);
    const RgbaImage second = decodeOrWhite(blue);
    const auto size = sizeForBoth(first, second);
    const auto pixelAt = [&](const glm::ivec2& texel) {
        const int value = texelUnder(first, *size, texel).r;
        return glm::u8vec3(255, invertsGreen ? 255 - value : value, texelUnder(second, *size, texel).r);
    };
    return size ? encodePng(generateImage<glm::u8vec3>(*size, pixelAt)) : "";
}

std::string channelOf(std::string_view bytes, int channel, float factor)
{
    const RgbaImage image = decodeTexture(bytes);
    const auto scaled = [&](const glm::u8vec4& pixel) {
        return std::lround(float(pixel[channel]) * std::clamp(factor, 0.0F, 1.0F));
    };
    return encodePng(transformImage<std::uint8_t>(image, scaled));
}

} // namespace tessera::inline images
