#include "images/images.h"

#include "base/bilinear.h"
#include "base/parallel.h"
#include "base/srgb.h"
#include "images/pixels.h"

#include <algorithm>
#include <fmt/format.h>
#include <glm/glm.hpp>

namespace tessera {
namespace {

/// stb gives no size for a PNG past its own limit, so that is taken from the header.
Pixels sizeOf(std::string_view bytes)
{
    if (imageTypeBySignature(bytes).extension != std::string_view(".png") || bytes.size() < 24)
        return decodeImage(bytes);
    const auto bigEndian = [&](std::size_t at) {
        std::uint32_t value = 0;
        for (const char byte : bytes.substr(at, 4))
            value = value << 8 | std::uint8_t(byte);
        return int(value & INT32_MAX);
    };
    return {bigEndian(16), bigEndian(20)};
}

/// The texel of an image that lies nearest to texel (x, y) of a larger one.
const std::uint8_t* texelUnder(const Pixels& image, const Pixels& larger, std::size_t x, std::size_t y)
{
    const std::size_t row = y * image.height / larger.height;
    return &image.bytes[(row * image.width + x * image.width / larger.width) * image.channels];
}

/// Grey is given as RGB, and no alpha as 255.
glm::vec4 rgbaAt(const Pixels& image, glm::ivec2 at)
{
    at = glm::clamp(at, glm::ivec2(0), {image.width - 1, image.height - 1});
    const std::uint8_t* texel = &image.bytes[(std::size_t(at.y) * image.width + at.x) * image.channels];
    return {image.channels < 3 ? glm::vec3(texel[0]) : glm::vec3(texel[0], texel[1], texel[2]),
            image.channels % 2 == 0 ? texel[image.channels - 1] : 255};
}

/// The image, stretched to the size of a larger one, at that one's texel (x, y).
glm::vec4 blendUnder(const Pixels& image, const Pixels& larger, int x, int y)
{
    const glm::dvec2 place =
        (glm::dvec2(x, y) + 0.5) * glm::dvec2(image.width, image.height) / glm::dvec2(larger.width, larger.height) -
        0.5;
    return filterLinearly(place, [&](int column, int row) { return rgbaAt(image, {column, row}); });
}

Pixels decodeOrWhite(std::string_view bytes)
{
    return bytes.empty() ? Pixels{1, 1, 1, {255}} : decodeImage(bytes);
}

/// But for what lossy compression adds.
bool isGrey(const Pixels& image)
{
    double tint = 0;
    for (std::size_t at = 0; image.channels >= 3 && at < image.bytes.size(); at += image.channels)
        tint += std::abs(image.bytes[at + 2] - image.bytes[at]) + std::abs(image.bytes[at + 2] - image.bytes[at + 1]);
    return tint < 24.0 * image.width * image.height;
}

} // namespace

std::optional<ImageType> identifyImage(std::string_view bytes)
{
    const ImageType type = imageTypeBySignature(bytes);
    const std::string_view extension = type.extension;
    const bool hasDecoder = extension != ".webp" && extension != ".avif" && extension != ".ktx2" && extension != ".dds";
    return !hasDecoder || !decodeImage(bytes).bytes.empty() ? std::optional(type) : std::nullopt;
}

std::string whyNoImage(std::string_view bytes)
{
    if (const Pixels size = sizeOf(bytes); size.isTooLarge())
        return fmt::format("has {}×{} pixels, and the limit is 32,768 a side and 2 GiB decoded", size.width,
                           size.height);
    return "is damaged, or is no image";
}

std::string withOpacityMap(std::string_view color, std::string_view opacity)
{
    const Pixels base = decodeOrWhite(color);
    const Pixels mask = decodeImage(opacity);
    Pixels both{std::max(base.width, mask.width), std::max(base.height, mask.height), 4};
    if (base.bytes.empty() || mask.bytes.empty() || both.isTooLarge())
        return {};
    const int opacityChannel = hasTransparency(mask) ? mask.channels - 1 : 0;
    for (std::size_t y = 0; y < std::size_t(both.height); ++y) {
        for (std::size_t x = 0; x < std::size_t(both.width); ++x) {
            const std::uint8_t* texel = texelUnder(base, both, x, y);
            for (int channel = 0; channel < 3; ++channel)
                both.bytes.push_back(texel[base.channels < 3 ? 0 : channel]);
            both.bytes.push_back(texelUnder(mask, both, x, y)[opacityChannel]);
        }
    }
    return encodePng(both);
}

std::string withOcclusion(std::string_view color, std::string_view occlusion, const JobControl& job)
{
    const Pixels base = decodeOrWhite(color);
    const Pixels open = decodeImage(occlusion);
    Pixels both{std::max(base.width, open.width), std::max(base.height, open.height), base.channels % 2 == 0 ? 4 : 3};
    if (base.bytes.empty() || open.bytes.empty() || both.isTooLarge())
        return {};
    both.bytes.resize(std::size_t(both.width) * both.height * both.channels);
    const auto shadeRow = [&](std::size_t y) {
        std::uint8_t* byte = &both.bytes[y * both.width * both.channels];
        for (int x = 0; x < both.width; ++x) {
            const glm::vec4 texel = blendUnder(base, both, x, int(y));
            const float light = blendUnder(open, both, x, int(y)).r / 255;
            for (int k = 0; k < both.channels; ++k)
                *byte++ = std::uint8_t(std::lround(k == 3 ? texel.a : 255 * toSrgb(toLinear(texel[k] / 255) * light)));
        }
    };
    parallelForEach(std::size_t(both.height), job, shadeRow, 16);
    return encodePng(both);
}

bool hasSoftAlpha(std::string_view bytes)
{
    const Pixels image = decodeImage(bytes);
    if (image.bytes.empty() || image.channels % 2 != 0)
        return false;
    std::size_t shown = 0;
    std::size_t partial = 0;
    for (std::size_t at = image.channels - 1; at < image.bytes.size(); at += image.channels) {
        shown += image.bytes[at] > 16;
        partial += image.bytes[at] > 16 && image.bytes[at] < 240;
    }
    return 4 * partial > shown;
}

std::string normalsOfHeights(std::string_view bytes)
{
    const Pixels heights = decodeImage(bytes);
    Pixels normals{heights.width, heights.height, 3};
    if (heights.bytes.empty() || !isGrey(heights))
        return {};
    // No format says how high white is. A hundredth of the picture's width looks as most programs show it.
    const float risePerStep = 0.01F * float(heights.width) / 255;
    const auto heightAt = [&](int x, int y) {
        return rgbaAt(heights, {(x + heights.width) % heights.width, (y + heights.height) % heights.height}).r *
               risePerStep;
    };
    for (int y = 0; y < heights.height; ++y) {
        for (int x = 0; x < heights.width; ++x) {
            const glm::vec3 normal = glm::normalize(
                glm::vec3(heightAt(x - 1, y) - heightAt(x + 1, y), heightAt(x, y + 1) - heightAt(x, y - 1), 2));
            for (int k = 0; k < 3; ++k)
                normals.bytes.push_back(std::uint8_t(std::lround(127.5F * (normal[k] + 1))));
        }
    }
    return encodePng(normals);
}

std::string packGreenAndBlue(std::string_view green, std::string_view blue)
{
    const Pixels first = decodeOrWhite(green);
    const Pixels second = decodeOrWhite(blue);
    Pixels both{std::max(first.width, second.width), std::max(first.height, second.height), 3};
    if (first.bytes.empty() || second.bytes.empty() || both.isTooLarge())
        return {};
    for (std::size_t y = 0; y < std::size_t(both.height); ++y) {
        for (std::size_t x = 0; x < std::size_t(both.width); ++x)
            both.bytes.insert(both.bytes.end(), {255, *texelUnder(first, both, x, y), *texelUnder(second, both, x, y)});
    }
    return encodePng(both);
}

std::string channelOf(std::string_view bytes, int channel, float factor)
{
    const Pixels image = toRgba(decodeImage(bytes));
    Pixels grey{image.width, image.height, 1};
    for (auto at = std::size_t(channel); at < image.bytes.size(); at += 4)
        grey.bytes.push_back(std::uint8_t(std::lround(float(image.bytes[at]) * std::clamp(factor, 0.0F, 1.0F))));
    return encodePng(grey);
}

std::string convertToPng(std::string_view bytes)
{
    return encodePng(decodeImage(bytes));
}

} // namespace tessera
