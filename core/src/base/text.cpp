#include "base/text.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace tessera::inline base {
namespace {

/// Of the UTF-8 character that the text starts with, by table 3-7 of the Unicode standard; 0 if it is ill-formed.
std::size_t characterLength(std::string_view text)
{
    const auto lead = std::uint8_t(text[0]);
    const std::size_t length = lead < 0x80   ? 1
                               : lead < 0xc2 ? 0
                               : lead < 0xe0 ? 2
                               : lead < 0xf0 ? 3
                               : lead < 0xf5 ? 4
                                             : 0;
    if (length > text.size())
        return 0;
    for (std::size_t k = 1; k < length; ++k) {
        const int low = k > 1 ? 0x80 : lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
        const int high = k > 1 ? 0xbf : lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
        if (std::uint8_t(text[k]) < low || std::uint8_t(text[k]) > high)
            return 0;
    }
    return length;
}

} // namespace

std::string escapeInvalidUtf8(std::string_view text)
{
    constexpr std::string_view digits = "0123456789ABCDEF";
    std::string escaped;
    while (!text.empty()) {
        const std::size_t length = characterLength(text);
        if (length > 0)
            escaped += text.substr(0, length);
        else
            escaped += {'%', digits[std::uint8_t(text[0]) / 16], digits[std::uint8_t(text[0]) % 16]};
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return escaped;
}

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    for (char& c : lower)
        c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
    return lower;
}

std::string groupDigits(double count)
{
    if (!(count < 1e18))
        return "over 10^18";
    std::string text = std::to_string(std::uint64_t(count));
    for (std::size_t end = text.size(); end > 3; end -= 3)
        text.insert(end - 3, ",");
    return text;
}

std::string singleLine(std::string_view name)
{
    std::string line(name);
    std::ranges::replace_if(
        line, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
    line.erase(line.find_last_not_of(' ') + 1);
    return line.erase(0, line.find_first_not_of(' '));
}

std::optional<std::string> decodeBase64(std::string_view text)
{
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> valueOf{};
    valueOf.fill(-1);
    for (std::size_t value = 0; value < alphabet.size(); ++value)
        valueOf[std::uint8_t(alphabet[value])] = int(value);
    std::string bytes;
    unsigned bits = 0;
    int held = 0;
    for (const char letter : text.substr(0, text.find_last_not_of('=') + 1)) {
        if (valueOf[std::uint8_t(letter)] < 0)
            return std::nullopt;
        bits = bits << 6 | unsigned(valueOf[std::uint8_t(letter)]);
        if ((held += 6) >= 8)
            bytes += char(bits >> (held -= 8));
    }
    return bytes;
}

std::string listNames(const std::vector<std::string>& names)
{
    constexpr std::size_t most = 6;
    std::string text;
    for (std::size_t index = 0; index < std::min(names.size(), most); ++index)
        text += (index > 0 ? ", " : "") + names[index];
    return names.size() > most ? text + " and " + std::to_string(names.size() - most) + " more" : text;
}

} // namespace tessera::inline base
