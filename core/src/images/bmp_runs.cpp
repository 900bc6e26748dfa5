#include "images/raw_image.h"

namespace tessera::inline images {

std::string withoutBmpRuns(std::string_view bytes)
{
    constexpr std::size_t pixelsField = 10, headerSizeField = 14, widthField = 18, heightField = 22, bitsField = 28,
                          compressionField = 30;
    const auto numberAt = [&](std::size_t at) {
        std::int32_t number = 0;
        bytes.copy(reinterpret_cast<char*>(&number), sizeof number, std::min(at, bytes.size()));
        return number;
    };
    const glm::ivec2 size(numberAt(widthField), numberAt(heightField));
    const bool hasNibbles = numberAt(compressionField) == 2;
    auto at = std::size_t(numberAt(pixelsField));
    if (numberAt(headerSizeField) < 40 || (numberAt(compressionField) != 1 && !hasNibbles) || size.x < 1 ||
        size.y < 1 || RawImage{size}.isTooLarge() || at <= compressionField || at > bytes.size())
        return {};
    std::string plain(bytes.substr(0, at));
    plain[bitsField] = 8;
    plain[compressionField] = 0;
    const std::size_t stride = (std::size_t(size.x) + 3) / 4 * 4;
    const std::size_t first = plain.size();
    plain.resize(first + stride * size.y);
    const auto next = [&] { return at < bytes.size() ? int(std::uint8_t(bytes[at++])) : 0; };
    for (glm::i64vec2 place(0); at < bytes.size();) {
        const int count = next();
        int value = next();
        // After a count of 0 comes the end of a row, the end of the image, a jump, or how many literal pixels follow.
        const int literals = count == 0 && value > 2 ? value : 0;
        if (count == 0 && value == 1)
            return plain;
        if (count == 0 && value == 0)
            place = {0, place.y + 1};
        if (count == 0 && value == 2)
            place += glm::i64vec2{next(), next()};
        for (int k = 0; k < count + literals; ++k, ++place.x) {
            value = literals > 0 && (!hasNibbles || k % 2 == 0) ? next() : value;
            if (place.x < size.x && place.y < size.y)
                plain[first + place.y * stride + place.x] = char(!hasNibbles  ? value
                                                                 : k % 2 == 0 ? value >> 4
                                                                              : value & 15);
        }
        at += std::size_t((hasNibbles ? (literals + 1) / 2 : literals) % 2);
    }
    return {};
}

} // namespace tessera::inline images
