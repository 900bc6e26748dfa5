#include "base/image_type.h"

#include <utility>

namespace tessera::inline base {

ImageType imageTypeBySignature(std::string_view bytes)
{
    if (bytes.starts_with("RIFF") && bytes.size() > 16 && bytes.substr(8).starts_with("WEBPVP8"))
        return {".webp", "image/webp"};
    if (bytes.size() > 16 && (bytes.substr(4).starts_with("ftypavif") || bytes.substr(4).starts_with("ftypavis")))
        return {".avif", "image/avif"};
    using namespace std::string_view_literals;
    constexpr std::pair<std::string_view, ImageType> signatures[] = {{"\x89PNG", {".png", "image/png"}},
                                                                     {"\xff\xd8", {".jpg", "image/jpeg"}},
                                                                     {"\xabKTX 20\xbb", {".ktx2", "image/ktx2"}},
                                                                     {"DDS |", {".dds", "image/vnd-ms.dds"}},
                                                                     {"II*\0"sv, {".tif"}},
                                                                     {"MM\0*"sv, {".tif"}},
                                                                     {"II+\0"sv, {".tif"}},
                                                                     {"MM\0+"sv, {".tif"}},
                                                                     {"BM", {".bmp"}},
                                                                     {"GIF8", {".gif"}},
                                                                     {"8BPS", {".psd"}}};
    for (const auto& [signature, type] : signatures) {
        if (bytes.starts_with(signature))
            return type;
    }
    return {".tga"};
}

} // namespace tessera::inline base
