#include "base/text.h"

#include <algorithm>
#include <cstdint>

namespace tessera {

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

std::string listNames(const std::vector<std::string>& names)
{
    constexpr std::size_t most = 6;
    std::string text;
    for (std::size_t index = 0; index < std::min(names.size(), most); ++index)
        text += (index > 0 ? ", " : "") + names[index];
    return names.size() > most ? text + " and " + std::to_string(names.size() - most) + " more" : text;
}

} // namespace tessera
