#include "formats/smd/names.h"

#include "base/text.h"

#include <algorithm>

namespace tessera::smd {

std::string UniqueNames::take(const std::string& wanted)
{
    for (int& attempts = m_attempts[lowerCase(wanted)];;) {
        std::string name = ++attempts > 1 ? wanted + "_" + std::to_string(attempts) : wanted;
        std::size_t start = name.size() - std::min(name.size(), m_longest);
        const auto continuesACharacter = [](char byte) { return (byte & 0xc0) == 0x80; };
        while (start > 0 && start + 1 < name.size() && continuesACharacter(name[start]))
            ++start;
        name.erase(0, start);
        if (m_taken.insert(lowerCase(name)).second)
            return name;
    }
}

std::string plainName(std::string name, std::string_view allowed)
{
    const auto isUnsafe = [&](char c) {
        const bool isLetter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
        return !isLetter && !(c >= '0' && c <= '9') && allowed.find(c) == allowed.npos;
    };
    std::ranges::replace_if(name, isUnsafe, '_');
    return name;
}

} // namespace tessera::smd
