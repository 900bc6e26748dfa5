#include "formats/images.h"

#include "formats/pixels.h"

#include <fmt/format.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <climits>
#include <memory>

namespace tessera {
namespace {

Pixels decode(std::string_view bytes)
{
    if (imageTypeBySignature(bytes).extension == std::string_view(".tif"))
        return decodeTiff(bytes);
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = bytes.size() <= INT_MAX ? int(bytes.size()) : 0;
    Pixels image;
    if (!stbi_info_from_memory(data, size, &image.width, &image.height, &image.channels) || image.width <= 0 ||
        image.height <= 0 || image.isTooLarge())
        return image;
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> decoded(
        stbi_load_from_memory(data, size, &image.width, &image.height, &image.channels, 0), stbi_image_free);
    if (decoded)
        image.bytes.assign(decoded.get(), decoded.get() + std::size_t(image.width) * image.height * image.channels);
    return image;
}

/// stb gives no size for a PNG past its own limit, so that is taken from the header.
Pixels sizeOf(std::string_view bytes)
{
    if (imageTypeBySignature(bytes).extension != std::string_view(".png") || bytes.size() < 24)
        return decode(bytes);
    const auto bigEndian = [&](std::size_t at) {
        std::uint32_t value = 0;
        for (const char byte : bytes.substr(at, 4))
            value = value << 8 | std::uint8_t(byte);
        return int(value & INT32_MAX);
    };
    return {bigEndian(16), bigEndian(20)};
}

std::string encodePng(const Pixels& image)
{
    std::string png;
    const auto append = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(data), std::size_t(size));
    };
    if (!image.bytes.empty())
        stbi_write_png_to_func(append, &png, image.width, image.height, image.channels, image.bytes.data(), 0);
    return png;
}

/// The texel of an image that lies nearest to texel (x, y) of a larger one.
const std::uint8_t* texelUnder(const Pixels& image, const Pixels& larger, std::size_t x, std::size_t y)
{
    const std::size_t row = y * image.height / larger.height;
    return &image.bytes[(row * image.width + x * image.width / larger.width) * image.channels];
}

bool hasTransparency(const Pixels& image)
{
    for (std::size_t at = image.channels - 1; image.channels % 2 == 0 && at < image.bytes.size();
         at += image.channels) {
        if (image.bytes[at] < 255)
            return true;
    }
    return false;
}

} // namespace

std::optional<ImageType> identifyImage(std::string_view bytes)
{
    const ImageType type = imageTypeBySignature(bytes);
    const std::string_view extension = type.extension;
    const bool hasDecoder = extension != ".webp" && extension != ".avif" && extension != ".ktx2" && extension != ".dds";
    return !hasDecoder || !decode(bytes).bytes.empty() ? std::optional(type) : std::nullopt;
}

std::string whyNoImage(std::string_view bytes)
{
    if (const Pixels size = sizeOf(bytes); size.isTooLarge())
        return fmt::format("has {}×{} pixels, and the limit is 32,768 a side and 2 GiB decoded", size.width,
                           size.height);
    return "is damaged, or is no image";
}

std::string withOpacityMap(std::string_view color, std::string_view opacity)
{
    const Pixels base = color.empty() ? Pixels{1, 1, 1, {255}} : decode(color);
    const Pixels mask = decode(opacity);
    Pixels both{std::max(base.width, mask.width), std::max(base.height, mask.height), 4};
    if (base.bytes.empty() || mask.bytes.empty() || both.isTooLarge())
        return {};
    const int opacityChannel = hasTransparency(mask) ? mask.channels - 1 : 0;
    for (std::size_t y = 0; y < std::size_t(both.height); ++y) {
        for (std::size_t x = 0; x < std::size_t(both.width); ++x) {
            const std::uint8_t* texel = texelUnder(base, both, x, y);
            for (int channel = 0; channel < 3; ++channel)
                both.bytes.push_back(texel[base.channels < 3 ? 0 : channel]);
            both.bytes.push_back(texelUnder(mask, both, x, y)[opacityChannel]);
        }
    }
    return encodePng(both);
}

std::string convertToPng(std::string_view bytes)
{
    return encodePng(decode(bytes));
}

} // namespace tessera
