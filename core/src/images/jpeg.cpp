#include "images/images.h"
#include "images/raw_image.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
// After <cstdio>, which it needs.
#include <jpeglib.h>

#include <jerror.h>
#include <stb_image_write.h>

namespace tessera::inline images {
namespace {

struct JpegError {};

struct JpegReader : jpeg_decompress_struct {
    JpegReader() : jpeg_decompress_struct()
    {
        err = jpeg_std_error(&errors);
        errors.error_exit = [](j_common_ptr) { throw JpegError(); };
        errors.emit_message = [](j_common_ptr self, int level) {
            if (level < 0)
                static_cast<JpegReader*>(self->client_data)->noteWarning(self);
        };
        client_data = this;
        jpeg_create_decompress(this);
    }
    ~JpegReader() { jpeg_destroy_decompress(this); }

    /// libjpeg makes up the rest of a short file. One that lacks only its last marker is whole.
    void noteWarning(j_common_ptr self)
    {
        hasEnded |= errors.msg_code == JWRN_JPEG_EOF;
        if (hasEnded && errors.msg_code == JWRN_HIT_MARKER)
            throw JpegError();
        char text[JMSG_LENGTH_MAX];
        errors.format_message(self, text);
        if (damage.empty() && std::string_view(text).starts_with("Corrupt"))
            damage = text;
    }

    /// A progressive file may end between two scans. It has been read to its end once decompression has started.
    [[nodiscard]] bool lacksScans() const
    {
        const auto isCoarse = [](const auto& missingBits) { return std::ranges::count(missingBits, 0) < DCTSIZE2; };
        return hasEnded && coef_bits && std::any_of(coef_bits, coef_bits + num_components, isCoarse);
    }

    void readDescription(RawImage& raw)
    {
        for (jpeg_saved_marker_ptr marker = marker_list; marker; marker = marker->next) {
            if (const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
                block.starts_with("Exif"))
                raw.readExif(block);
        }
        JOCTET* icc = nullptr;
        if (unsigned length = 0; jpeg_read_icc_profile(this, &icc, &length) != 0)
            raw.profile.icc.assign(icc, icc + length);
        std::free(icc);
    }

    jpeg_error_mgr errors{};
    bool hasEnded = false;
    std::string damage;
};

} // namespace

RawImage decodeJpeg(std::string_view bytes)
try {
    JpegReader reader;
    jpeg_mem_src(&reader, reinterpret_cast<const unsigned char*>(bytes.data()),
                 static_cast<unsigned long>(bytes.size()));
    jpeg_save_markers(&reader, JPEG_APP0 + 1, 0xffff);
    jpeg_save_markers(&reader, JPEG_APP0 + 2, 0xffff);
    jpeg_read_header(&reader, TRUE);
    RawImage raw{.stored = {reader.image_width, reader.image_height}, .isCmyk = reader.out_color_space == JCS_CMYK};
    if (raw.isTooLarge())
        return raw;
    reader.readDescription(raw);
    jpeg_start_decompress(&reader);
    if (reader.lacksScans())
        return {};
    raw.channels = reader.output_components < 3 ? 1 : 3;
    std::uint8_t* sample = raw.allocate<std::uint8_t>();
    Buffer<JSAMPLE> row(std::size_t(raw.stored.x) * reader.output_components);
    for (JSAMPROW start = row.data(); reader.output_scanline < reader.output_height;) {
        jpeg_read_scanlines(&reader, &start, 1);
        // Adobe's programs, which write nearly all CMYK files, store how little ink there is.
        for (std::size_t pixel = 0; pixel < row.size(); pixel += reader.output_components) {
            for (int k = 0; k < raw.channels; ++k)
                *sample++ = raw.isCmyk ? std::uint8_t(row[pixel + k] * row[pixel + 3] / 255) : row[pixel + k];
        }
    }
    raw.damage = reader.damage;
    return raw;
} catch (const JpegError&) {
    return {};
}

std::string encodeJpeg(const Image<glm::u8vec3>& image)
{
    // At 90 and below, stb halves the resolution of the colours.
    constexpr int quality = 93;
    std::string jpeg;
    stbi_write_jpg_to_func(appendToString, &jpeg, image.size.x, image.size.y, 3, image.pixels.get(), quality);
    return jpeg;
}

} // namespace tessera::inline images
