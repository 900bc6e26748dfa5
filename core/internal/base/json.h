#pragma once

#include "base/text.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace tessera::inline base {

/// In Tessera::formats. Throws FileError with the file and the line, or LimitError if it is nested more than 128 deep.
nlohmann::json parseJson(std::string_view text, const std::filesystem::path& path);

/// Passes every string and key through escapeInvalidUtf8(). Returns whether that changed any.
template <class Json>
bool escapeInvalidUtf8In(Json& value)
{
    if (value.is_string()) {
        auto& text = value.template get_ref<std::string&>();
        const std::size_t size = text.size();
        text = escapeInvalidUtf8(text);
        return text.size() != size;
    }
    bool changed = false;
    std::vector<std::string> invalidKeys;
    for (auto member = value.begin(); value.is_structured() && member != value.end(); ++member) {
        changed |= escapeInvalidUtf8In(*member);
        if (value.is_object() && escapeInvalidUtf8(member.key()) != member.key())
            invalidKeys.push_back(member.key());
    }
    for (const std::string& key : invalidKeys) {
        Json moved = std::move(value[key]);
        value.erase(key);
        value[escapeInvalidUtf8(key)] = std::move(moved);
    }
    return changed || !invalidKeys.empty();
}

} // namespace tessera::inline base
