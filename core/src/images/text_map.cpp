#include <tessera/error.h>
#include <tessera/image_codec.h>

#include "base/text.h"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace tessera {
namespace {

constexpr unsigned char fontFile[] = {
#include "stamp_font.inc"
};

struct PlacedGlyph {
    int glyph;
    std::size_t line;
    /// From the start of its line.
    int x;
};

} // namespace

Image<float> drawText(const std::string& text)
{
    constexpr std::size_t mostLetters = 200;
    if (escapeInvalidUtf8(text) != text)
        throw OptionError("The text of a stamp must be UTF-8.");
    const std::u32string letters = std::filesystem::path(std::u8string(text.begin(), text.end())).u32string();
    if (letters.size() > mostLetters)
        throw LimitError(fmt::format("The text of a stamp passes the limit of {} letters. Make several.", mostLetters));
    stbtt_fontinfo font;
    stbtt_InitFont(&font, fontFile, 0);
    constexpr int lineHeight = 128;
    const float scale = stbtt_ScaleForPixelHeight(&font, lineHeight);
    std::vector<PlacedGlyph> glyphs;
    std::vector<int> widths = {0};
    for (const char32_t letter : letters) {
        if (letter == U'\n') {
            widths.push_back(0);
            continue;
        }
        const int glyph = stbtt_FindGlyphIndex(&font, int(letter));
        if (glyph == 0)
            throw OptionError(fmt::format("The font of stamps has no letter U+{:04X}. Stamp an image of the text.",
                                          std::uint32_t(letter)));
        if (widths.back() > 0)
            widths.back() += int(scale * float(stbtt_GetGlyphKernAdvance(&font, glyphs.back().glyph, glyph)));
        glyphs.push_back({glyph, widths.size() - 1, widths.back()});
        int advance = 0;
        stbtt_GetGlyphHMetrics(&font, glyph, &advance, nullptr);
        widths.back() += int(std::lround(scale * float(advance)));
    }

    // Lines are centred, and the image ends a little outside the ink.
    std::vector<std::pair<glm::ivec2, glm::ivec2>> boxes;
    glm::ivec2 low(INT32_MAX);
    glm::ivec2 high(INT32_MIN);
    for (const auto& [glyph, line, x] : glyphs) {
        auto& [from, to] = boxes.emplace_back();
        stbtt_GetGlyphBitmapBox(&font, glyph, scale, scale, &from.x, &from.y, &to.x, &to.y);
        const glm::ivec2 pen(x - widths[line] / 2, int(line) * lineHeight);
        from += pen;
        to += pen;
        low = from.x < to.x ? glm::min(low, from) : low;
        high = from.x < to.x ? glm::max(high, to) : high;
    }
    if (low.x >= high.x)
        throw OptionError("The text of a stamp has no letter that shows.");
    constexpr int border = 6;
    const glm::ivec2 size = high - low + 2 * border;
    Buffer<float> values(std::size_t(size.x) * std::size_t(size.y), 0);
    for (std::size_t index = 0; index < glyphs.size(); ++index) {
        const glm::ivec2 corner = boxes[index].first - low + border;
        const glm::ivec2 extent = boxes[index].second - boxes[index].first;
        std::vector<unsigned char> ink(std::size_t(extent.x) * std::size_t(extent.y));
        stbtt_MakeGlyphBitmap(&font, ink.data(), extent.x, extent.y, extent.x, scale, scale, glyphs[index].glyph);
        for (int at = 0; at < int(ink.size()); ++at) {
            float& value = values[std::size_t(corner.y + at / extent.x) * std::size_t(size.x) +
                                  std::size_t(corner.x + at % extent.x)];
            value = std::max(value, float(ink[std::size_t(at)]) / 255);
        }
    }
    return makeImage(size, std::move(values));
}

} // namespace tessera
