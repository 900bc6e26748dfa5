#include "images/pixels.h"

#include <png.h>

#include <bit>
#include <new>

namespace tessera {
namespace {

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

} // namespace

std::string encodeGreyPng(std::span<const std::uint16_t> values, int width)
{
    std::string encoded;
    const PngWriter writer;
    if (!writer.info)
        throw std::bad_alloc();
    png_set_write_fn(writer.png, &encoded, PngWriter::append, [](png_structp) {});
    png_set_IHDR(writer.png, writer.info, png_uint_32(width), png_uint_32(values.size() / std::size_t(width)), 16,
                 PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(writer.png, 3);
    png_write_info(writer.png, writer.info);
    if (std::endian::native == std::endian::little)
        png_set_swap(writer.png);
    for (std::size_t first = 0; first < values.size(); first += std::size_t(width))
        png_write_row(writer.png, reinterpret_cast<png_const_bytep>(&values[first]));
    png_write_end(writer.png, nullptr);
    return encoded;
}

} // namespace tessera
