#pragma once

#include <tessera/job.h>
#include <tessera/model.h>

#include <filesystem>

// Link with Tessera::formats.

namespace tessera {

struct WriteOptions {
    /// Reverse every triangle, and leave normals alone.
    bool flipWinding = false;
};

struct WriteReport {
    std::vector<std::filesystem::path> files;
    /// One line for each thing that the format could not hold.
    std::vector<std::string> warnings;
};

/// Writes .glb, .gltf, .obj, .ply or .stl, by the extension in any letter case, with any files that go beside it.
/// Earlier files are replaced only once all the new ones are whole.
/// Throws OptionError for another extension, FileError, or LimitError.
WriteReport writeModel(const Model& model, const std::filesystem::path& path, const WriteOptions& options = {},
                       const JobControl& job = {});

} // namespace tessera
