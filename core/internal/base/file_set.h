#pragma once

#include "base/os.h"

#include <tessera/error.h>

#include <filesystem>
#include <functional>
#include <vector>

// For one export that is several files, none of which has the very name that was given.

namespace tessera {

/// "dir/land_LOD1.glb" for "dir/land.glb" and "_LOD1". An empty path stays empty.
inline std::filesystem::path withSuffix(std::filesystem::path path, const std::string& suffix)
{
    return path.empty() ? path
                        : path.replace_filename(os::pathOf(path.stem().string() + suffix + path.extension().string()));
}

inline std::filesystem::path pathOfLevel(const std::filesystem::path& path, std::size_t level)
{
    return withSuffix(path, "_LOD" + std::to_string(level));
}

/// Those of the files that are there already. Throws Cancelled if WriteOptions::mayReplace refuses them.
inline std::vector<std::filesystem::path>
askToReplace(std::vector<std::filesystem::path> files,
             const std::function<bool(const std::vector<std::filesystem::path>&)>& mayReplace)
{
    std::erase_if(files, [](const std::filesystem::path& file) {
        std::error_code ignored;
        return !std::filesystem::exists(file, ignored);
    });
    if (mayReplace && !files.empty() && !mayReplace(files))
        throw Cancelled();
    return files;
}

} // namespace tessera
