#include "base/image_type.h"
#include "images/raw_image.h"

#include <tessera/error.h>

#include <fmt/format.h>

namespace tessera {

void RawImage::readExif(std::string_view block)
{
    // After an optional name, the block is laid out as a TIFF file.
    block.remove_prefix(block.starts_with(std::string_view("Exif\0\0", 6)) ? 6 : 0);
    const auto numberAt = [&](std::size_t at, std::size_t bytes) {
        std::size_t number = 0;
        for (std::size_t k = 0; k < bytes && at + bytes <= block.size(); ++k)
            number = number << 8 | std::uint8_t(block[at + (block[0] == 'M' ? k : bytes - 1 - k)]);
        return number;
    };
    constexpr std::size_t orientationTag = 0x112;
    const std::size_t directory = numberAt(4, 4);
    for (std::size_t entry = 0; entry < numberAt(directory, 2); ++entry) {
        const std::size_t at = directory + 2 + 12 * entry;
        if (const auto value = int(numberAt(at + 8, 2)); numberAt(at, 2) == orientationTag && value > 1 && value <= 8) {
            orientation = value;
            isTurnedByExif = true;
        }
    }
}

std::string RawImage::fault() const
{
    return isTooLarge()
               ? fmt::format("has {}×{} pixels, and the limit is 32,768 a side and 2 GiB decoded", stored.x, stored.y)
               : "is damaged, or is no image";
}

RgbaImage RawImage::toRgba() const
{
    // Not clamp(), which would pass on the NaN that a floating-point file may hold.
    return toImage<glm::u8vec4>([](const glm::vec4& rgba) {
        return glm::min(glm::mix(glm::vec4(0), rgba, glm::greaterThan(rgba, glm::vec4(0))), 1.0F) * 255.0F + 0.5F;
    });
}

RawImage images::decodeRaw(std::string_view bytes, Decoding decoding)
{
    const std::string_view type = imageTypeBySignature(bytes).extension;
    if (const std::string plain = type == ".bmp" ? withoutBmpRuns(bytes) : ""; !plain.empty())
        return decodeWithStb(plain);
    RawImage raw = (type == ".png"    ? decodePng
                    : type == ".jpg"  ? decodeJpeg
                    : type == ".tif"  ? decodeTiff
                    : type == ".webp" ? decodeWebP
                                      : decodeWithStb)(bytes);
    if (decoding == Decoding::Texture && raw.isTurnedByExif)
        raw.orientation = 1;
    return raw;
}

RawImage images::requireRaw(const EncodedImage& file, Decoding decoding, Diagnostics& warnings)
{
    RawImage raw = decodeRaw(file.bytes, decoding);
    if (raw.isTooLarge())
        throw LimitError(fmt::format("{}: the image {}. Scale it down.", file.name, raw.fault()));
    if (!raw)
        throw FileError(file.name + ": the image is truncated or damaged, or is of a kind that Tessera does not read. "
                                    "Save it again as a PNG, JPEG, TIFF, WebP, BMP or TGA.");
    if (!raw.damage.empty())
        warnings.emplace_back(DiagnosticCode::InputLoss,
                              fmt::format("{}: part of the image may be wrong ({}).", file.name, raw.damage));
    return raw;
}

DecodedImage decodeImage(const EncodedImage& file, Decoding decoding)
{
    DecodedImage decoded;
    const RawImage raw = requireRaw(file, decoding, decoded.warnings);
    const RgbaImage stored = raw.toRgba();
    decoded.image = decoding == Decoding::Picture ? convertToSrgb(stored, raw.profile) : stored;
    const std::string_view type = imageTypeBySignature(file.bytes).extension;
    decoded.isPortable = (type == ".png" || type == ".jpg") && decoded.image == stored && !raw.isTurnedByExif &&
                         !raw.isCmyk && !raw.hasAlpha();
    return decoded;
}

} // namespace tessera
