#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace tessera {

/// Eight bits a channel, top row first. Grey or RGB, and then alpha if the channels are even.
struct Pixels {
    int width = 0;
    int height = 0;
    int channels = 0;
    /// Empty if the image could not be decoded. The size may still be known.
    std::vector<std::uint8_t> bytes;

    [[nodiscard]] bool isTooLarge() const
    {
        return width > 32768 || height > 32768 || std::int64_t{4} * width * height > INT32_MAX;
    }
};

/// The same with each channel as a number: whole ones over the largest possible, and floating-point ones as they are.
struct Samples {
    int width = 0;
    int height = 0;
    int channels = 0;
    std::vector<float> values;
};

Samples decodeSamples(std::string_view bytes);
Samples samplesOf(const Pixels& image);

Pixels decodeImage(std::string_view bytes);

/// Empty for an image without bytes.
std::string encodePng(const Pixels& image);

/// 16 bits of grey, with no word on gamma, by which an importer would bend them.
std::string encodeGreyPng(std::span<const std::uint16_t> values, int width);

/// The same picture with four channels.
Pixels toRgba(const Pixels& image);

enum class Content { Colors, Normals };

/// Of an RGBA picture that repeats. Colours are filtered in linear light.
Pixels resized(const Pixels& image, int width, int height, Content content = Content::Colors);

bool hasTransparency(const Pixels& image);

/// The first picture of the file. libtiff is loaded by the first call. Throws Error if it is not installed.
Pixels decodeTiff(std::string_view bytes);
Samples decodeTiffSamples(std::string_view bytes);

/// What the tags of a TIFF file say of it.
enum class TiffKind {
    /// Also for a file that is no TIFF.
    Picture,
    /// A picture with GeoTIFF's or GDAL's tags.
    TaggedPicture,
    /// One channel of whole numbers from 0, with nothing more said of it, or with GeoTIFF's or GDAL's tags.
    Grey,
    TaggedGrey,
    /// Signed or floating-point.
    Numbers
};
TiffKind kindOfTiff(const std::filesystem::path& path);

} // namespace tessera
