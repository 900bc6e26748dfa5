#pragma once

#include <tessera/image_codec.h>

#include <array>
#include <limits>
#include <optional>
#include <variant>

namespace tessera::inline images {

/// What a file says of its colours: an ICC profile, or else a PNG's gamma and chromaticities, or nothing for sRGB.
struct ColorProfile {
    std::string icc;
    std::optional<double> gamma;
    /// Of white, red, green and blue.
    std::array<glm::dvec2, 4> chromaticities{{{0.3127, 0.329}, {0.64, 0.33}, {0.3, 0.6}, {0.15, 0.06}}};
};

/// What a codec gives: the samples in the file's own order and precision. toImage() makes an Image of them.
struct RawImage {
    glm::ivec2 stored{0};
    /// Grey or RGB, and then alpha if they are even.
    int channels = 0;
    /// The first alternative if the file could not be decoded.
    std::variant<std::monostate, Buffer<std::uint8_t>, Buffer<std::uint16_t>, Buffer<float>> samples;
    /// As TIFF and EXIF number it, from 1 for the top row first. From 5 on, rows and columns are swapped.
    int orientation = 1;
    bool isTurnedByExif = false;
    bool isCmyk = false;
    ColorProfile profile;
    /// What the codec said of damage that it got past.
    std::string damage;

    explicit operator bool() const { return samples.index() > 0; }
    [[nodiscard]] bool hasAlpha() const { return channels % 2 == 0; }
    [[nodiscard]] bool isTooLarge() const
    {
        return stored.x > 32768 || stored.y > 32768 || std::int64_t{4} * stored.x * stored.y > INT32_MAX;
    }
    template <class Sample>
    Sample* allocate()
    {
        return samples.emplace<Buffer<Sample>>(std::size_t(stored.x) * stored.y * channels).data();
    }
    /// Takes the orientation from an EXIF block, if it has one.
    void readExif(std::string_view block);

    /// For a file that could not be decoded: "is damaged, or is no image".
    [[nodiscard]] std::string fault() const;

    /// Returns an image of what `convert` gives for each pixel's RGBA, in which whole numbers run from 0 to 1. It has
    /// no pixels if the file could not be decoded.
    template <class Pixel, class Function>
    [[nodiscard]] Image<Pixel> toImage(const Function& convert) const;
    [[nodiscard]] RgbaImage toRgba() const;
};

/// Picks the codec by the content.
RawImage decodeRaw(std::string_view bytes, Decoding decoding = Decoding::Texture);

/// The same, but throws as decodeImage() does.
RawImage requireRaw(const EncodedImage& file, Decoding decoding, Diagnostics& warnings);

// The codecs. Each gives only the size of an image that is too large.
RawImage decodeJpeg(std::string_view bytes);
RawImage decodePng(std::string_view bytes);
RawImage decodeTiff(std::string_view bytes);
RawImage decodeWebP(std::string_view bytes);
RawImage decodeWithStb(std::string_view bytes);

/// A run-length encoded BMP as a plain one, which stb reads. Empty for any other, or one that is cut short.
std::string withoutBmpRuns(std::string_view bytes);

/// Returns the image itself if it is as good as sRGB already, or its profile cannot be read.
RgbaImage convertToSrgb(const RgbaImage& image, const ColorProfile& profile);

template <class Sample>
inline constexpr float sampleForOne = std::is_integral_v<Sample> ? float(std::numeric_limits<Sample>::max()) : 1;

template <class Pixel, class Function>
Image<Pixel> RawImage::toImage(const Function& convert) const
{
    const bool swaps = orientation >= 5;
    const int corner = (orientation - 1) % 4;
    const glm::ivec2 size = swaps ? glm::ivec2(stored.y, stored.x) : stored;
    const auto fromSamples = [&]<class Sample>(const Buffer<Sample>& all) {
        return generateImage<Pixel>(size, [&](const glm::ivec2& place) {
            const int x = corner == 1 || corner == 2 ? size.x - 1 - place.x : place.x;
            const int y = corner >= 2 ? size.y - 1 - place.y : place.y;
            const Sample* own = &all[(std::size_t(swaps ? x : y) * stored.x + (swaps ? y : x)) * channels];
            const glm::vec4 rgba(channels < 3 ? glm::vec3(own[0]) : glm::vec3(own[0], own[1], own[2]),
                                 hasAlpha() ? float(own[channels - 1]) : sampleForOne<Sample>);
            return convert(rgba / sampleForOne<Sample>);
        });
    };
    return samples.index() == 1   ? fromSamples(std::get<1>(samples))
           : samples.index() == 2 ? fromSamples(std::get<2>(samples))
           : samples.index() == 3 ? fromSamples(std::get<3>(samples))
                                  : Image<Pixel>();
}

/// For stb's writers.
inline void appendToString(void* text, void* data, int size)
{
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), std::size_t(size));
}

} // namespace tessera::inline images
