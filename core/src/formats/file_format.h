#pragma once

#include <filesystem>
#include <optional>

namespace tessera {

enum class FileFormat { Glb, Gltf, Obj, Ply, Stl, Smd };

/// By the extension, in any letter case.
std::optional<FileFormat> formatOf(const std::filesystem::path& path);

/// Throws OptionError, naming the extensions that there are, if the path has none of them.
FileFormat requireOutputFormat(const std::filesystem::path& path);

/// The same with FileError, and it explains that VTA is not supported.
FileFormat requireInputFormat(const std::filesystem::path& path);

/// Throws LimitError if the path is a GLB's and that many bytes do not fit in one.
void requireRoomFor(double bytes, const std::filesystem::path& path);

} // namespace tessera
