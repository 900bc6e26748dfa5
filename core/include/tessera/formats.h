#pragma once

#include <tessera/job.h>
#include <tessera/model.h>

#include <filesystem>

// Link with Tessera::formats.

namespace tessera {

struct ReadOptions {
    /// SMD animations for an SMD reference, whose bones they match by name. Each becomes a clip named as its file.
    std::vector<std::filesystem::path> animations;
    /// How fast SMD's frames play.
    double fps = 30;
    std::uint64_t maxTriangles = defaultMaxTriangles;
};

struct ReadResult {
    Model model;
    std::vector<std::string> warnings;
    /// SMD materials for which no image lies beside the file, as is usual.
    std::vector<std::string> missingTextures;
};

/// Reads .glb, .gltf, .obj, .ply, .stl or .smd, by the extension in any letter case, and the local files that it names.
/// Throws FileError with the file, the place and the cause, LimitError, or OptionError.
[[nodiscard]] ReadResult readModel(const std::filesystem::path& path, const ReadOptions& options = {},
                                   const JobControl& job = {});

enum class Engine { Source, GoldSrc };

struct WriteOptions {
    /// Reverse every triangle, and leave normals alone.
    bool flipWinding = false;
    /// For SMD: how often clips from other formats are sampled.
    double fps = 30;
    /// For SMD: whose layout to write and limits to warn of. By default GoldSrc's if the model was read from an SMD
    /// without link lists and still needs none, and otherwise Source's.
    std::optional<Engine> engine;
};

struct WriteReport {
    std::vector<std::filesystem::path> files;
    /// One line for each thing that the format could not hold.
    std::vector<std::string> warnings;
};

/// Writes any of the same formats, with the files that go beside it. Every influence is written as it is.
/// Earlier files are replaced only once all the new ones are whole.
/// Throws OptionError for another extension, FileError, or LimitError.
WriteReport writeModel(const Model& model, const std::filesystem::path& path, const WriteOptions& options = {},
                       const JobControl& job = {});

} // namespace tessera
