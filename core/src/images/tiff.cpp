#include "base/height_image.h"
#include "images/pixels.h"
#include "images/shared_library.h"

#include <tessera/buffer.h>

#include <glm/glm.hpp>
#include <glm/gtc/packing.hpp>
#include <tiffio.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <tuple>

namespace tessera {
namespace {

const SharedLibrary& libtiff()
{
    static const SharedLibrary library(TESSERA_LIBTIFF, "for TIFF images");
    return library;
}

struct Memory {
    std::string_view bytes;
    std::size_t at = 0;
};

tmsize_t readBytes(thandle_t handle, void* into, tmsize_t count)
{
    auto& memory = *static_cast<Memory*>(handle);
    const std::size_t got =
        memory.bytes.copy(static_cast<char*>(into), std::size_t(count), std::min(memory.at, memory.bytes.size()));
    memory.at += got;
    return tmsize_t(got);
}

toff_t seekBytes(thandle_t handle, toff_t offset, int origin)
{
    auto& memory = *static_cast<Memory*>(handle);
    return memory.at = offset + (origin == SEEK_CUR ? memory.at : origin == SEEK_END ? memory.bytes.size() : 0);
}

/// Or libtiff would print to the terminal.
int staySilent(TIFF*, void*, const char*, const char*, va_list)
{
    return 1;
}

auto silentOptions(const SharedLibrary& library)
{
    std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TESSERA_FUNCTION_OF(library, TIFFOpenOptionsAlloc)(), TESSERA_FUNCTION_OF(library, TIFFOpenOptionsFree));
    TESSERA_FUNCTION_OF(library, TIFFOpenOptionsSetErrorHandlerExtR)(options.get(), staySilent, nullptr);
    TESSERA_FUNCTION_OF(library, TIFFOpenOptionsSetWarningHandlerExtR)(options.get(), staySilent, nullptr);
    return options;
}

TIFF* openTiff(const SharedLibrary& library, Memory& memory)
{
    const auto options = silentOptions(library);
    const auto writeNothing = [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; };
    const auto closeNothing = [](thandle_t) { return 0; };
    const auto sizeOf = [](thandle_t handle) -> toff_t { return static_cast<Memory*>(handle)->bytes.size(); };
    return TESSERA_FUNCTION_OF(library, TIFFClientOpenExt)("texture", "rm", &memory, readBytes, writeNothing, seekBytes,
                                                           closeNothing, sizeOf, nullptr, nullptr, options.get());
}

TIFF* openTiff(const std::filesystem::path& path)
{
    using Open = TIFF*(const std::filesystem::path::value_type*, const char*, TIFFOpenOptions*);
    const char* const name = std::is_same_v<std::filesystem::path::value_type, char> ? "TIFFOpenExt" : "TIFFOpenWExt";
    return libtiff().find<Open>(name)(path.c_str(), "rmD", silentOptions(libtiff()).get());
}

class TiffFile {
public:
    explicit TiffFile(std::string_view bytes)
        : m_memory{bytes}, m_tiff(openTiff(libtiff(), m_memory), TESSERA_FUNCTION_OF(libtiff(), TIFFClose))
    {
    }
    explicit TiffFile(const std::filesystem::path& path)
        : m_tiff(openTiff(path), TESSERA_FUNCTION_OF(libtiff(), TIFFClose))
    {
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* get() const { return m_tiff.get(); }

    template <class Number>
    [[nodiscard]] Number field(std::uint32_t tag, Number otherwise) const
    {
        if (m_tiff)
            TESSERA_FUNCTION_OF(libtiff(), TIFFGetField)(get(), tag, &otherwise);
        return otherwise;
    }
    [[nodiscard]] int length(std::uint32_t tag) const
    {
        return int(std::min<std::uint32_t>(field(tag, 0U), INT32_MAX));
    }
    [[nodiscard]] int code(std::uint32_t tag, std::uint16_t otherwise) const { return field(tag, otherwise); }

private:
    Memory m_memory;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> m_tiff;
};

template <class Number>
float numberAt(const char* bytes)
{
    Number number;
    std::memcpy(&number, bytes, sizeof number);
    return std::is_integral_v<Number> ? float(number) / float(std::numeric_limits<Number>::max()) : float(number);
}

float halfAt(const char* bytes)
{
    std::uint16_t half = 0;
    std::memcpy(&half, bytes, sizeof half);
    return glm::unpackHalf1x16(half);
}

using NumberReader = float (*)(const char*);

/// Null for a kind that is left to libtiff's own conversion.
NumberReader readerFor(int format, int bits)
{
    constexpr std::tuple<int, int, NumberReader> readers[] = {{SAMPLEFORMAT_UINT, 8, numberAt<std::uint8_t>},
                                                              {SAMPLEFORMAT_UINT, 16, numberAt<std::uint16_t>},
                                                              {SAMPLEFORMAT_UINT, 32, numberAt<std::uint32_t>},
                                                              {SAMPLEFORMAT_INT, 8, numberAt<std::int8_t>},
                                                              {SAMPLEFORMAT_INT, 16, numberAt<std::int16_t>},
                                                              {SAMPLEFORMAT_INT, 32, numberAt<std::int32_t>},
                                                              {SAMPLEFORMAT_IEEEFP, 16, halfAt},
                                                              {SAMPLEFORMAT_IEEEFP, 32, numberAt<float>},
                                                              {SAMPLEFORMAT_IEEEFP, 64, numberAt<double>}};
    for (const auto& [itsFormat, itsBits, reader] : readers) {
        if (itsFormat == format && itsBits == bits)
            return reader;
    }
    return nullptr;
}

/// Reads a file's tiles, or its strips, which are tiles as wide as the image.
class BlockReader {
public:
    BlockReader(const TiffFile& file, Samples& image, NumberReader readNumber)
        : m_file(file), m_image(image), m_readNumber(readNumber), m_isTiled(file.length(TIFFTAG_TILEWIDTH) > 0),
          m_isPlanar(file.code(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE),
          m_numberBytes(std::size_t(file.code(TIFFTAG_BITSPERSAMPLE, 0) / 8)),
          m_pixelBytes(m_numberBytes * std::size_t(m_isPlanar ? 1 : file.code(TIFFTAG_SAMPLESPERPIXEL, 1))),
          m_size(m_isTiled ? file.length(TIFFTAG_TILEWIDTH) : image.width,
                 m_isTiled ? file.length(TIFFTAG_TILELENGTH)
                           : std::min(file.field(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), std::uint32_t(image.height)))
    {
    }

    bool readAll()
    {
        if (m_size.y < 1 || double(m_size.x) * m_size.y * double(m_pixelBytes) > INT32_MAX)
            return false;
        m_block.resize(m_pixelBytes * m_size.x * m_size.y);
        m_image.values.resize(std::size_t(m_image.width) * m_image.height * m_image.channels);
        const auto decode = m_isTiled ? TESSERA_FUNCTION_OF(libtiff(), TIFFReadEncodedTile)
                                      : TESSERA_FUNCTION_OF(libtiff(), TIFFReadEncodedStrip);
        std::uint32_t number = 0;
        for (int plane = 0; plane < (m_isPlanar ? m_image.channels : 1); ++plane) {
            for (std::int64_t y = 0; y < m_image.height; y += m_size.y) {
                for (std::int64_t x = 0; x < m_image.width; x += m_size.x) {
                    if (decode(m_file.get(), number++, m_block.data(), tmsize_t(m_block.size())) < 0)
                        return false;
                    copyBlock({x, y}, plane);
                }
            }
        }
        return true;
    }

private:
    void copyBlock(const glm::ivec2& corner, int plane)
    {
        const glm::ivec2 size = glm::min(m_size, glm::ivec2(m_image.width, m_image.height) - corner);
        for (std::size_t y = 0; y < std::size_t(size.y); ++y) {
            for (std::size_t x = 0; x < std::size_t(size.x); ++x) {
                const char* from = &m_block[(y * m_size.x + x) * m_pixelBytes];
                float* to = &m_image.values[((corner.y + y) * m_image.width + corner.x + x) * m_image.channels + plane];
                for (int channel = 0; channel < (m_isPlanar ? 1 : m_image.channels); ++channel)
                    to[channel] = m_readNumber(from + channel * m_numberBytes);
            }
        }
    }

    const TiffFile& m_file;
    Samples& m_image;
    NumberReader m_readNumber;
    bool m_isTiled;
    bool m_isPlanar;
    std::size_t m_numberBytes;
    std::size_t m_pixelBytes;
    glm::ivec2 m_size;
    Buffer<char> m_block;
};

/// TIFF numbers them from 1, for the top row first. From 5 on, rows and columns are swapped.
Samples turnedUpright(Samples image, int orientation)
{
    if (orientation <= ORIENTATION_TOPLEFT || orientation > ORIENTATION_LEFTBOT)
        return image;
    const bool swaps = orientation >= ORIENTATION_LEFTTOP;
    const int corner = (orientation - 1) % 4;
    Samples upright{swaps ? image.height : image.width, swaps ? image.width : image.height, image.channels};
    for (int y = 0; y < upright.height; ++y) {
        for (int x = 0; x < upright.width; ++x) {
            const glm::ivec2 mirrored(corner == 1 || corner == 2 ? upright.width - 1 - x : x,
                                      corner >= 2 ? upright.height - 1 - y : y);
            const std::size_t pixel = std::size_t(mirrored[swaps ? 0 : 1]) * image.width + mirrored[swaps ? 1 : 0];
            std::copy_n(&image.values[pixel * image.channels], image.channels, std::back_inserter(upright.values));
        }
    }
    return upright;
}

void divideByAlpha(Samples& image)
{
    for (std::size_t at = 0; at < image.values.size(); at += image.channels) {
        const float alpha = image.values[at + image.channels - 1];
        for (int channel = 0; alpha > 0 && channel + 1 < image.channels; ++channel)
            image.values[at + channel] /= alpha;
    }
}

/// What the channel after the colours is.
int extraSampleOf(const TiffFile& file)
{
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TESSERA_FUNCTION_OF(libtiff(), TIFFGetField)(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count > 0 ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
}

} // namespace

TiffKind kindOfTiff(const std::filesystem::path& path)
{
    const TiffFile file(path);
    if (!file.get())
        return TiffKind::Picture;
    const bool isGrey = file.code(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) <= PHOTOMETRIC_MINISBLACK;
    if (const int format = file.code(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
        isGrey && (format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_IEEEFP))
        return TiffKind::Numbers;
    // GeoTIFF's pixel scale and transformation, and GDAL's metadata, which holds a scale.
    constexpr std::uint32_t telling[] = {33550, 34264, 42112};
    for (int index = TESSERA_FUNCTION_OF(libtiff(), TIFFGetTagListCount)(file.get()); index-- > 0;) {
        if (std::ranges::count(telling, TESSERA_FUNCTION_OF(libtiff(), TIFFGetTagListEntry)(file.get(), index)) > 0)
            return isGrey ? TiffKind::TaggedGrey : TiffKind::TaggedPicture;
    }
    return isGrey ? TiffKind::Grey : TiffKind::Picture;
}

Samples decodeTiffSamples(std::string_view bytes)
{
    const TiffFile file(bytes);
    const Pixels size{file.length(TIFFTAG_IMAGEWIDTH), file.length(TIFFTAG_IMAGELENGTH)};
    if (size.width == 0 || size.height == 0 || size.isTooLarge())
        return {};
    const int photometric = file.code(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const NumberReader readNumber =
        readerFor(file.code(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT), file.code(TIFFTAG_BITSPERSAMPLE, 1));
    if (!readNumber || photometric > PHOTOMETRIC_RGB)
        return samplesOf(decodeTiff(bytes));
    const int extra = extraSampleOf(file);
    Samples image{size.width, size.height,
                  (photometric == PHOTOMETRIC_RGB ? 3 : 1) + (extra == EXTRASAMPLE_UNSPECIFIED ? 0 : 1)};
    if (image.channels > file.code(TIFFTAG_SAMPLESPERPIXEL, 1) || !BlockReader(file, image, readNumber).readAll())
        return {};
    if (extra == EXTRASAMPLE_ASSOCALPHA)
        divideByAlpha(image);
    for (std::size_t at = 0; photometric == PHOTOMETRIC_MINISWHITE && at < image.values.size(); at += image.channels)
        image.values[at] = 1 - image.values[at];
    return turnedUpright(std::move(image), file.code(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT));
}

Pixels decodeTiff(std::string_view bytes)
{
    const SharedLibrary& library = libtiff();
    const TiffFile tiff(bytes);
    Pixels pixels{tiff.length(TIFFTAG_IMAGEWIDTH), tiff.length(TIFFTAG_IMAGELENGTH), 4};
    if (pixels.width == 0 || pixels.height == 0 || pixels.isTooLarge())
        return pixels;
    const auto width = std::uint32_t(pixels.width);
    const auto height = std::uint32_t(pixels.height);
    std::vector<std::uint32_t> packed(std::size_t{width} * height);
    if (TESSERA_FUNCTION_OF(library, TIFFReadRGBAImageOriented)(tiff.get(), width, height, packed.data(),
                                                                ORIENTATION_TOPLEFT, 1) == 0)
        return pixels;
    pixels.bytes.reserve(4 * packed.size());
    for (const std::uint32_t pixel : packed) {
        // libtiff multiplies the colour by alpha, and PNG does not.
        const std::uint32_t alpha = TIFFGetA(pixel);
        for (const std::uint32_t channel : {TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel)})
            pixels.bytes.push_back(std::uint8_t(alpha == 0 ? 0 : std::min(255U, (channel * 255 + alpha / 2) / alpha)));
        pixels.bytes.push_back(std::uint8_t(alpha));
    }
    return pixels;
}

void silenceLibtiff()
{
    TESSERA_FUNCTION_OF(libtiff(), TIFFSetErrorHandler)(nullptr);
    TESSERA_FUNCTION_OF(libtiff(), TIFFSetWarningHandler)(nullptr);
}

} // namespace tessera
