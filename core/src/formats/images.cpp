#include "formats/images.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <climits>
#include <memory>

namespace tessera {
namespace {

struct Decoded {
    explicit Decoded(std::string_view bytes)
    {
        const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
        const int size = bytes.size() <= INT_MAX ? int(bytes.size()) : 0;
        if (stbi_info_from_memory(data, size, &width, &height, &channels) && width > 0 && height > 0 &&
            std::max(width, height) <= 32768 && std::int64_t{4} * width * height <= INT_MAX)
            pixels.reset(stbi_load_from_memory(data, size, &width, &height, &channels, 0));
    }

    int width = 0;
    int height = 0;
    int channels = 0;
    std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels{nullptr, stbi_image_free};
};

} // namespace

std::optional<ImageType> identifyImage(std::string_view bytes)
{
    const ImageType type = imageTypeBySignature(bytes);
    const std::string_view extension = type.extension;
    const bool hasDecoder = extension != ".webp" && extension != ".ktx2" && extension != ".dds";
    return !hasDecoder || Decoded(bytes).pixels ? std::optional(type) : std::nullopt;
}

std::string convertToPng(std::string_view bytes)
{
    const Decoded image(bytes);
    std::string png;
    const auto append = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(data), std::size_t(size));
    };
    if (image.pixels)
        stbi_write_png_to_func(append, &png, image.width, image.height, image.channels, image.pixels.get(), 0);
    return png;
}

} // namespace tessera
