#include "images/tiff.h"

#include "images/raw_image.h"
#include "images/shared_library.h"

#include <glm/glm.hpp>
#include <glm/gtc/packing.hpp>
#include <tiffio.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <tuple>

namespace tessera::inline images {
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
    return float(number) / sampleForOne<Number>;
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
template <class Sample>
class BlockReader {
public:
    BlockReader(const TiffFile& file, RawImage& image, NumberReader readNumber)
        : m_file(file), m_image(image), m_readNumber(readNumber), m_isTiled(file.length(TIFFTAG_TILEWIDTH) > 0),
          m_isPlanar(file.code(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE),
          m_numberBytes(std::size_t(file.code(TIFFTAG_BITSPERSAMPLE, 0) / 8)),
          m_pixelBytes(m_numberBytes * std::size_t(m_isPlanar ? 1 : file.code(TIFFTAG_SAMPLESPERPIXEL, 1))),
          m_size(m_isTiled ? file.length(TIFFTAG_TILEWIDTH) : image.stored.x,
                 m_isTiled ? file.length(TIFFTAG_TILELENGTH)
                           : std::min(file.field(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), std::uint32_t(image.stored.y)))
    {
    }

    bool readAll(bool isPremultiplied, bool isInverted)
    {
        if (m_size.y < 1 || double(m_size.x) * m_size.y * double(m_pixelBytes) > INT32_MAX)
            return false;
        m_block.resize(m_pixelBytes * m_size.x * m_size.y);
        m_samples = m_image.allocate<Sample>();
        const auto decode = m_isTiled ? TESSERA_FUNCTION_OF(libtiff(), TIFFReadEncodedTile)
                                      : TESSERA_FUNCTION_OF(libtiff(), TIFFReadEncodedStrip);
        std::uint32_t number = 0;
        for (int plane = 0; plane < (m_isPlanar ? m_image.channels : 1); ++plane) {
            for (std::int64_t y = 0; y < m_image.stored.y; y += m_size.y) {
                for (std::int64_t x = 0; x < m_image.stored.x; x += m_size.x) {
                    if (decode(m_file.get(), number++, m_block.data(), tmsize_t(m_block.size())) < 0)
                        return false;
                    copyBlock({x, y}, plane);
                }
            }
        }
        if (isPremultiplied || isInverted)
            straighten(isPremultiplied, isInverted);
        return true;
    }

private:
    static Sample toSample(float number)
    {
        return std::is_integral_v<Sample> ? Sample(std::lround(std::min(number, 1.0F) * sampleForOne<Sample>))
                                          : Sample(number);
    }

    void straighten(bool isPremultiplied, bool isInverted)
    {
        const int channels = m_image.channels;
        for (std::size_t pixel = 0; pixel < std::size_t(m_image.stored.x) * m_image.stored.y; ++pixel) {
            Sample* own = &m_samples[pixel * channels];
            const float whole =
                isPremultiplied && own[channels - 1] > 0 ? float(own[channels - 1]) : sampleForOne<Sample>;
            for (int k = 0; k < (channels < 3 ? 1 : 3); ++k)
                own[k] = toSample(isInverted ? 1 - float(own[k]) / whole : float(own[k]) / whole);
        }
    }

    void copyBlock(const glm::ivec2& corner, int plane)
    {
        const glm::ivec2 size = glm::min(m_size, m_image.stored - corner);
        for (std::size_t y = 0; y < std::size_t(size.y); ++y) {
            for (std::size_t x = 0; x < std::size_t(size.x); ++x) {
                const char* from = &m_block[(y * m_size.x + x) * m_pixelBytes];
                Sample* to = &m_samples[((corner.y + y) * m_image.stored.x + corner.x + x) * m_image.channels + plane];
                for (int channel = 0; channel < (m_isPlanar ? 1 : m_image.channels); ++channel)
                    to[channel] = toSample(m_readNumber(from + channel * m_numberBytes));
            }
        }
    }

    const TiffFile& m_file;
    RawImage& m_image;
    Sample* m_samples = nullptr;
    NumberReader m_readNumber;
    bool m_isTiled;
    bool m_isPlanar;
    std::size_t m_numberBytes;
    std::size_t m_pixelBytes;
    glm::ivec2 m_size;
    Buffer<char> m_block;
};

/// What the channel after the colours is.
int extraSampleOf(const TiffFile& file)
{
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TESSERA_FUNCTION_OF(libtiff(), TIFFGetField)(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count > 0 ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
}

/// Palettes, YCbCr, CMYK and odd depths are left to libtiff, which gives the rows as they are stored if so asked.
bool readAsRgba(const TiffFile& file, RawImage& raw)
{
    Buffer<std::uint32_t> packed(std::size_t(raw.stored.x) * raw.stored.y);
    if (TESSERA_FUNCTION_OF(libtiff(), TIFFReadRGBAImageOriented)(file.get(), raw.stored.x, raw.stored.y, packed.data(),
                                                                  raw.orientation, 1) == 0)
        return false;
    raw.channels = 4;
    std::uint8_t* sample = raw.allocate<std::uint8_t>();
    for (const std::uint32_t pixel : packed) {
        // libtiff multiplies the colour by alpha.
        const std::uint32_t alpha = TIFFGetA(pixel);
        for (const std::uint32_t channel : {TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel)})
            *sample++ = std::uint8_t(alpha == 0 ? 0 : std::min(255U, (channel * 255 + alpha / 2) / alpha));
        *sample++ = std::uint8_t(alpha);
    }
    return true;
}

bool readSamples(const TiffFile& file, RawImage& raw)
{
    const int photometric = file.code(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const NumberReader readNumber =
        readerFor(file.code(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT), file.code(TIFFTAG_BITSPERSAMPLE, 1));
    if (!readNumber || photometric > PHOTOMETRIC_RGB)
        return readAsRgba(file, raw);
    const int extra = extraSampleOf(file);
    const int stored = file.code(TIFFTAG_SAMPLESPERPIXEL, 1);
    // Photoshop does not say that a fourth channel is alpha.
    raw.channels = photometric == PHOTOMETRIC_RGB ? std::clamp(stored, 3, 4) : extra == EXTRASAMPLE_UNSPECIFIED ? 1 : 2;
    const auto readBy = [&](auto reader) {
        return reader.readAll(raw.hasAlpha() && extra == EXTRASAMPLE_ASSOCALPHA, photometric == PHOTOMETRIC_MINISWHITE);
    };
    return raw.channels <= stored &&
           (readNumber == numberAt<std::uint8_t> ? readBy(BlockReader<std::uint8_t>(file, raw, readNumber))
                                                 : readBy(BlockReader<float>(file, raw, readNumber)));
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

RawImage decodeTiff(std::string_view bytes)
{
    const TiffFile file(bytes);
    RawImage raw{.stored = {file.length(TIFFTAG_IMAGEWIDTH), file.length(TIFFTAG_IMAGELENGTH)},
                 .orientation = std::clamp(file.code(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT), 1, 8)};
    if (raw.stored.x == 0 || raw.stored.y == 0 || raw.isTooLarge())
        return raw;
    const char* icc = nullptr;
    if (std::uint32_t length = 0;
        TESSERA_FUNCTION_OF(libtiff(), TIFFGetField)(file.get(), TIFFTAG_ICCPROFILE, &length, &icc) != 0)
        raw.profile.icc.assign(icc, length);
    return readSamples(file, raw) ? std::move(raw) : RawImage();
}

} // namespace tessera::inline images
