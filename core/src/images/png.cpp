#include "images/raw_image.h"

#include <png.h>
#include <stb_image_write.h>

#include <bit>
#include <new>

namespace tessera {
namespace {

struct PngError {};

[[noreturn]] void failPng(png_structp, png_const_charp)
{
    throw PngError();
}

void ignorePngWarning(png_structp, png_const_charp) {}

struct PngReader {
    static void take(png_structp png, png_bytep into, std::size_t count)
    {
        auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
        if (rest.copy(reinterpret_cast<char*>(into), count) < count)
            throw PngError();
        rest.remove_prefix(count);
    }

    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

    void readDescription(RawImage& raw) const
    {
        png_charp name = nullptr;
        png_bytep block = nullptr;
        png_uint_32 length = 0;
        double gamma = 0;
        auto& [white, red, green, blue] = raw.profile.chromaticities;
        if (int compression = 0; png_get_iCCP(png, info, &name, &compression, &block, &length) != 0) {
            raw.profile.icc.assign(block, block + length);
        } else if (png_get_valid(png, info, PNG_INFO_sRGB) == 0 && png_get_gAMA(png, info, &gamma) != 0) {
            raw.profile.gamma = 1 / gamma;
            png_get_cHRM(png, info, &white.x, &white.y, &red.x, &red.y, &green.x, &green.y, &blue.x, &blue.y);
        }
        if (png_get_eXIf_1(png, info, &length, &block) != 0)
            raw.readExif({reinterpret_cast<const char*>(block), length});
    }

    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, failPng, ignorePngWarning);
    png_infop info = png_create_info_struct(png);
};

struct PngWriter {
    /// With a size that is valid, writing to memory can fail only for lack of it.
    [[noreturn]] static void fail(png_structp, png_const_charp) { throw std::bad_alloc(); }

    static void append(png_structp png, png_bytep bytes, std::size_t count)
    {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(bytes), count);
    }

    ~PngWriter() { png_destroy_write_struct(&png, &info); }

    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
    png_infop info = png_create_info_struct(png);
};

template <class Pixel>
std::string encodeBytes(const Image<Pixel>& image)
{
    std::string png;
    if (image.pixels)
        stbi_write_png_to_func(appendToString, &png, image.size.x, image.size.y, sizeof(Pixel), image.pixels.get(), 0);
    return png;
}

} // namespace

RawImage images::decodePng(std::string_view bytes)
{
    const PngReader reader;
    if (!reader.info)
        throw std::bad_alloc();
    // From the header, as libpng would first go through every chunk up to the pixels.
    const auto lengthAt = [&](std::size_t at) {
        return png_get_uint_32(reinterpret_cast<png_const_bytep>(&bytes[at])) & INT32_MAX;
    };
    RawImage raw{.stored = bytes.size() < 24 ? glm::ivec2(0) : glm::ivec2(lengthAt(16), lengthAt(20))};
    if (raw.isTooLarge())
        return raw;
    try {
        png_set_read_fn(reader.png, &bytes, PngReader::take);
        // Viewers let a wrong CRC pass, and zlib has a checksum of its own.
        png_set_crc_action(reader.png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
        png_read_info(reader.png, reader.info);
        raw.stored = {png_get_image_width(reader.png, reader.info), png_get_image_height(reader.png, reader.info)};
        if (raw.isTooLarge())
            return raw;
        reader.readDescription(raw);
        png_set_expand(reader.png);
        if (std::endian::native == std::endian::little)
            png_set_swap(reader.png);
        const int passes = png_set_interlace_handling(reader.png);
        png_read_update_info(reader.png, reader.info);
        raw.channels = png_get_channels(reader.png, reader.info);
        auto* const rows = png_get_bit_depth(reader.png, reader.info) == 16
                               ? reinterpret_cast<png_bytep>(raw.allocate<std::uint16_t>())
                               : raw.allocate<std::uint8_t>();
        for (int row = 0; row < passes * raw.stored.y; ++row)
            png_read_row(reader.png, rows + row % raw.stored.y * png_get_rowbytes(reader.png, reader.info), nullptr);
    } catch (const PngError&) {
        return {};
    }
    return raw;
}

std::string encodePng(const RgbaImage& image)
{
    return encodeBytes(image);
}

std::string encodePng(const Image<glm::u8vec3>& image)
{
    return encodeBytes(image);
}

std::string encodePng(const Image<std::uint8_t>& image)
{
    return encodeBytes(image);
}

std::string encodePng(const Image<std::uint16_t>& image)
{
    std::string encoded;
    if (!image.pixels)
        return encoded;
    const PngWriter writer;
    if (!writer.info)
        throw std::bad_alloc();
    png_set_write_fn(writer.png, &encoded, PngWriter::append, [](png_structp) {});
    png_set_IHDR(writer.png, writer.info, png_uint_32(image.size.x), png_uint_32(image.size.y), 16, PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(writer.png, 3);
    png_write_info(writer.png, writer.info);
    if (std::endian::native == std::endian::little)
        png_set_swap(writer.png);
    for (int row = 0; row < image.size.y; ++row)
        png_write_row(writer.png, reinterpret_cast<png_const_bytep>(&image.at({0, row})));
    png_write_end(writer.png, nullptr);
    return encoded;
}

} // namespace tessera
