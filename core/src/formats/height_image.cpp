#include "base/height_image.h"

#include "base/files.h"
#include "images/images.h"
#include "images/pixels.h"

#include <tessera/formats.h>

#include <fmt/format.h>

#include <algorithm>

namespace tessera {
namespace {

/// With the weights of Rec. 709, in a form that leaves a grey exactly as it is.
float brightnessOf(const float* pixel, int channels)
{
    return channels < 3 ? pixel[0] : pixel[1] + 0.2126F * (pixel[0] - pixel[1]) + 0.0722F * (pixel[2] - pixel[1]);
}

void fillHeights(std::span<float> heights, const Samples& image)
{
    const bool hasAlpha = image.channels % 2 == 0;
    const auto alphaAt = [&](std::size_t pixel) {
        return hasAlpha ? image.values[(pixel + 1) * image.channels - 1] : 1;
    };
    bool isDark = true;
    bool isOpaque = true;
    for (std::size_t pixel = 0; pixel < heights.size(); ++pixel) {
        heights[pixel] = brightnessOf(&image.values[pixel * image.channels], image.channels) * alphaAt(pixel);
        isDark &= heights[pixel] < 0.25F;
        isOpaque &= alphaAt(pixel) == 1;
    }
    // As logos often come: black, or nearly, on nothing.
    for (std::size_t pixel = 0; isDark && !isOpaque && pixel < heights.size(); ++pixel)
        heights[pixel] = alphaAt(pixel);
}

} // namespace

HeightMap decodeHeightMap(std::string_view bytes, const std::string& name)
{
    const Samples image = decodeSamples(bytes);
    if (image.values.empty()) {
        const std::string cause = whyNoImage(bytes);
        throw FileError(fmt::format("{}: the height map {}{}. Save it as a PNG of 8 or 16 bits.", name, cause,
                                    cause.starts_with("is damaged") ? " of a kind that can be read as numbers" : ""));
    }
    const std::size_t count = std::size_t(image.width) * image.height;
    const auto values = std::make_shared<float[]>(count);
    const std::span heights(values.get(), count);
    fillHeights(heights, image);
    // Elevation files mark their holes so, or with the lowest number that there is.
    const auto isHole = [](float value) { return !(std::abs(value) < 1e30F); };
    if (const auto hole = std::ranges::find_if(heights, isHole); hole != heights.end())
        throw FileError(fmt::format("{}: the height map has no number at pixel {}, {}. Fill its holes first.", name,
                                    (hole - heights.begin()) % image.width, (hole - heights.begin()) / image.width));
    return {{image.width, image.height}, values};
}

HeightMap readHeightMap(const std::filesystem::path& path)
{
    return decodeHeightMap(readFile(path), path.string());
}

} // namespace tessera
