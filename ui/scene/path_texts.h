#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace tessera::ui {

/// On Windows a path is wide, and does not turn into a string by itself.
inline std::vector<std::string> textsOf(std::span<const std::filesystem::path> paths)
{
    std::vector<std::string> texts;
    texts.reserve(paths.size());
    for (const std::filesystem::path& path : paths)
        texts.push_back(path.string());
    return texts;
}

} // namespace tessera::ui
