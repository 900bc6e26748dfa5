#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessera::inline base {

/// Changes ASCII letters only, whatever the locale.
std::string lowerCase(std::string_view text);

/// "1,234,567", whatever the locale. Counts are doubles so that absurd requests do not overflow.
std::string groupDigits(double count);

/// A name as one line of a text format: control characters become spaces, and both ends are trimmed.
std::string singleLine(std::string_view name);

/// Valid UTF-8, in which each byte that was no part of a character is written as in "%FC". So names stay distinct.
std::string escapeInvalidUtf8(std::string_view text);

/// Nothing if the text is not base64.
std::optional<std::string> decodeBase64(std::string_view text);

/// "a, b and 3 more".
std::string listNames(const std::vector<std::string>& names);

/// "a, b or c", of what `name` gives for each item.
template <class Items, class Name = std::identity>
std::string listAlternatives(const Items& items, const Name& name = {})
{
    std::string text;
    for (std::size_t index = 0; index < items.size(); ++index) {
        text += index == 0 ? "" : index + 1 < items.size() ? ", " : " or ";
        text += std::invoke(name, items[index]);
    }
    return text;
}

} // namespace tessera::inline base
