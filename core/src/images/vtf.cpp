#include "images/vtf.h"

#include "base/srgb.h"
#include "images/raw_image.h"

#include <stb_dxt.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace tessera::inline images {
namespace {

/// Where the header's fields are.
namespace vtfField {
constexpr std::size_t major = 4, minor = 8, headerSize = 12, width = 16, height = 18, flags = 20, frames = 24,
                      reflectivity = 32, bumpScale = 48, format = 52, mipmaps = 56, thumbnailFormat = 57,
                      thumbnailWidth = 61, thumbnailHeight = 62, depth = 63, resourceCount = 68, end = 80;
} // namespace vtfField

constexpr std::uint32_t dxt1 = 13, dxt3 = 14, dxt5 = 15, dxt1WithAlpha = 20;
constexpr std::uint32_t normalMapFlag = 0x80, eightBitAlphaFlag = 0x2000, cubeMapFlag = 0x4000;

using Rgba = glm::u8vec4;

/// 0 past the end.
template <class Number>
Number numberAt(std::string_view bytes, std::size_t at)
{
    Number number = 0;
    if (at + sizeof number <= bytes.size())
        std::memcpy(&number, &bytes[at], sizeof number);
    return number;
}

template <class Number>
void setNumber(std::string& bytes, std::size_t at, Number number)
{
    std::memcpy(&bytes[at], &number, sizeof number);
}

/// A letter for each byte of a pixel: l is grey, and x is unused. Empty for any format that is not so plain.
std::string_view channelsOf(std::uint32_t format)
{
    constexpr std::array<std::string_view, 17> orders = {"rgba", "abgr", "rgb", "bgr",  "", "l", "la", "",    "",
                                                         "rgb",  "bgr",  "",    "bgra", "", "",  "",   "bgrx"};
    return format < orders.size() ? orders[format] : "";
}

/// Of four by four pixels; 0 if the format is not compressed.
std::size_t blockBytesOf(std::uint32_t format)
{
    return format == dxt1 || format == dxt1WithAlpha ? 8 : format == dxt3 || format == dxt5 ? 16 : 0;
}

std::size_t pictureBytes(std::uint32_t format, int width, int height)
{
    return std::size_t((width + 3) / 4) * ((height + 3) / 4) * blockBytesOf(format) +
           std::size_t(width) * height * channelsOf(format).size();
}

/// Of the smallest mipmap.
std::size_t findPictures(std::string_view bytes)
{
    if (numberAt<std::uint32_t>(bytes, vtfField::minor) < 3)
        return numberAt<std::uint32_t>(bytes, vtfField::headerSize) +
               pictureBytes(numberAt<std::uint32_t>(bytes, vtfField::thumbnailFormat),
                            numberAt<std::uint8_t>(bytes, vtfField::thumbnailWidth),
                            numberAt<std::uint8_t>(bytes, vtfField::thumbnailHeight));
    constexpr std::uint32_t picturesTag = 0x30;
    const std::size_t resources = std::min(numberAt<std::uint32_t>(bytes, vtfField::resourceCount), 32U);
    for (std::size_t at = vtfField::end; at < vtfField::end + 8 * resources; at += 8) {
        if ((numberAt<std::uint32_t>(bytes, at) & 0xffffff) == picturesTag)
            return numberAt<std::uint32_t>(bytes, at + 4);
    }
    return bytes.size();
}

Rgba colorInBlock(std::string_view block, int pixel, bool mayBeClear)
{
    const std::array<int, 2> ends = {numberAt<std::uint16_t>(block, 0), numberAt<std::uint16_t>(block, 2)};
    const std::uint32_t choice = numberAt<std::uint32_t>(block, 4) >> 2 * pixel & 3;
    const bool hasHalves = mayBeClear && ends[0] <= ends[1];
    if (hasHalves && choice == 3)
        return {0, 0, 0, 0};
    const int sixths = std::array{0, 6, hasHalves ? 3 : 2, 4}[choice];
    const auto channel = [&](int shift, int largest) {
        const int mixed = (ends[0] >> shift & largest) * (6 - sixths) + (ends[1] >> shift & largest) * sixths;
        return std::uint8_t((mixed * 255 + 3 * largest) / (6 * largest));
    };
    return {channel(11, 31), channel(5, 63), channel(0, 31), 255};
}

std::uint8_t alphaInBlock(std::string_view block, int pixel, std::uint32_t format)
{
    const auto bits = numberAt<std::uint64_t>(block, 0);
    if (format == dxt3)
        return std::uint8_t(17 * (bits >> 4 * pixel & 15));
    const std::array<int, 2> ends = {int(bits & 255), int(bits >> 8 & 255)};
    const int choice = int(bits >> (16 + 3 * pixel) & 7);
    const int steps = ends[0] > ends[1] ? 7 : 5;
    if (choice < 2)
        return std::uint8_t(ends[choice]);
    if (choice > steps)
        return choice == 6 ? 0 : 255;
    return std::uint8_t((ends[0] * (steps + 1 - choice) + ends[1] * (choice - 1)) / steps);
}

Rgba pixelOf(std::string_view picture, std::uint32_t format, int width, int x, int y)
{
    if (const std::size_t size = blockBytesOf(format); size > 0) {
        const std::string_view block = picture.substr((std::size_t(y / 4) * ((width + 3) / 4) + x / 4) * size, size);
        const int pixel = y % 4 * 4 + x % 4;
        Rgba color = colorInBlock(block.substr(size - 8), pixel, size == 8);
        color[3] = size == 16 ? alphaInBlock(block, pixel, format) : color[3];
        return color;
    }
    const std::string_view channels = channelsOf(format);
    const std::string_view values = picture.substr((std::size_t(y) * width + x) * channels.size());
    Rgba color;
    for (int k = 0; k < 4; ++k) {
        const std::size_t at = k < 3 && channels[0] == 'l' ? 0 : channels.find("rgba"[k]);
        color[k] = at == channels.npos ? 255 : std::uint8_t(values[at]);
    }
    return color;
}

std::string compressed(const RgbaImage& image, std::uint32_t format)
{
    std::string blocks;
    for (int top = 0; top < image.size.y; top += 4) {
        for (int left = 0; left < image.size.x; left += 4) {
            std::array<Rgba, 16> pixels{};
            for (int pixel = 0; pixel < 16; ++pixel)
                pixels[pixel] = image.at(glm::ivec2(left + pixel % 4, top + pixel / 4) % image.size);
            std::array<std::uint8_t, 16> block{};
            stb_compress_dxt_block(block.data(), &pixels[0].r, format == dxt5 ? 1 : 0, STB_DXT_HIGHQUAL);
            blocks.append(reinterpret_cast<const char*>(block.data()), blockBytesOf(format));
        }
    }
    return blocks;
}

} // namespace

RgbaImage decodeVtf(std::string_view bytes)
{
    const glm::ivec2 size(numberAt<std::uint16_t>(bytes, vtfField::width),
                          numberAt<std::uint16_t>(bytes, vtfField::height));
    const auto format = numberAt<std::uint32_t>(bytes, vtfField::format);
    const std::size_t length = pictureBytes(format, size.x, size.y);
    if (!bytes.starts_with(std::string_view("VTF\0", 4)) || length == 0 || RawImage{size}.isTooLarge() ||
        (numberAt<std::uint32_t>(bytes, vtfField::flags) & cubeMapFlag) != 0)
        return {};
    // The smaller mipmaps come first, each with all its frames.
    std::size_t start = findPictures(bytes);
    for (int level = 1; level < std::min<int>(numberAt<std::uint8_t>(bytes, vtfField::mipmaps), 17); ++level)
        start += numberAt<std::uint16_t>(bytes, vtfField::frames) *
                 pictureBytes(format, std::max(size.x >> level, 1), std::max(size.y >> level, 1));
    if (start + length > bytes.size())
        return {};
    return generateImage<Rgba>(
        size, [&](const glm::ivec2& at) { return pixelOf(bytes.substr(start), format, size.x, at.x, at.y); });
}

std::string encodeVtf(const RgbaImage& image, Content content)
{
    const std::uint32_t format = hasTransparency(image) ? dxt5 : dxt1;
    const auto mipmaps = int(std::bit_width(unsigned(std::max(image.size.x, image.size.y))));
    std::string header("VTF");
    header.resize(vtfField::end);
    setNumber<std::uint32_t>(header, vtfField::major, 7);
    setNumber<std::uint32_t>(header, vtfField::minor, 2);
    setNumber<std::uint32_t>(header, vtfField::headerSize, vtfField::end);
    setNumber(header, vtfField::width, std::uint16_t(image.size.x));
    setNumber(header, vtfField::height, std::uint16_t(image.size.y));
    setNumber(header, vtfField::flags,
              (format == dxt5 ? eightBitAlphaFlag : 0) | (content == Content::Normals ? normalMapFlag : 0));
    setNumber<std::uint16_t>(header, vtfField::frames, 1);
    setNumber(header, vtfField::bumpScale, 1.0F);
    setNumber(header, vtfField::format, format);
    setNumber(header, vtfField::mipmaps, std::uint8_t(mipmaps));
    setNumber<std::int32_t>(header, vtfField::thumbnailFormat, -1);
    setNumber<std::uint16_t>(header, vtfField::depth, 1);

    RgbaImage level = image;
    std::string pictures = compressed(level, format);
    for (int count = 1; count < mipmaps; ++count) {
        level = resized(level, glm::max(level.size / 2, 1), content);
        pictures.insert(0, compressed(level, format));
    }
    for (int channel = 0; channel < 3; ++channel)
        setNumber(header, vtfField::reflectivity + sizeof(float) * channel,
                  toLinear(float(level.pixels[0][channel]) / 255));
    return header + pictures;
}

} // namespace tessera::inline images
