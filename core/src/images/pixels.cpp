#include "images/pixels.h"

#include "base/image_type.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <climits>
#include <memory>

namespace tessera {

Pixels decodeImage(std::string_view bytes)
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

bool hasTransparency(const Pixels& image)
{
    for (std::size_t at = image.channels - 1; image.channels % 2 == 0 && at < image.bytes.size();
         at += image.channels) {
        if (image.bytes[at] < 255)
            return true;
    }
    return false;
}

} // namespace tessera
