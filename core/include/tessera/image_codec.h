#pragma once

#include <tessera/diagnostic.h>
#include <tessera/image.h>

// Link with Tessera::formats.

namespace tessera {

enum class Decoding {
    /// As viewers of models read a texture, which ignore its EXIF orientation and its colour profile.
    Texture,
    /// As viewers of photographs show it: turned upright, and converted to sRGB.
    Picture,
};

struct DecodedImage {
    RgbaImage image;
    /// Whether the file is an opaque PNG or JPEG that every viewer shows as these pixels.
    bool isPortable = false;
    /// Of damage that still leaves a picture.
    Diagnostics warnings;
};

/// Decodes a PNG, JPEG, TIFF, WebP, BMP, TGA, GIF, PSD or Radiance file, which it tells apart by content. Its name
/// starts each message. Throws FileError if it is none of those or is cut short, and LimitError, before decoding, if it
/// has over 32,768 pixels a side or 2 GiB of them.
[[nodiscard]] DecodedImage decodeImage(const EncodedImage& file, Decoding decoding);

/// Returns lines of UTF-8 as a height map for a stamp: 1 on the letters and 0 around them, in a bold font without
/// serifs. Throws OptionError if the font lacks a letter or none shows, and LimitError for more than 200.
[[nodiscard]] Image<float> drawText(const std::string& text);

/// Each returns a PNG with the image's own channels and depth, or an empty string for no image. It has no word on
/// gamma, by which an importer would bend the values.
[[nodiscard]] std::string encodePng(const RgbaImage& image);
[[nodiscard]] std::string encodePng(const Image<glm::u8vec3>& image);
[[nodiscard]] std::string encodePng(const Image<std::uint8_t>& image);
[[nodiscard]] std::string encodePng(const Image<std::uint16_t>& image);

} // namespace tessera
