#pragma once

#include "formats/engine.h"
#include "scene/mesh/loaded_model.h"

#include <tessera/occlusion.h>
#include <tessera/subdivide.h>

namespace tessera::ui {

struct Refined {
    Model model;
    InfluenceReport influences;
    std::vector<std::string> warnings;
};

/// What is to be done to a model. The window and `tessera subdivide` both go through this, and so write the same bytes.
struct Refinement {
    ModelRef input;
    SubdivideOptions options;
    double fps = 30;
    std::optional<int> maxInfluences;
    std::optional<Engine> engine;

    /// The format that the result is for until a file is named: SMD for SMD, and otherwise GLB.
    [[nodiscard]] FileFormat usualFormat() const;
    [[nodiscard]] std::size_t influenceLimit(FileFormat format) const;
    /// The input, at this frame rate.
    [[nodiscard]] Model timedInput() const;

    /// Throws LimitError at once if the result would not fit that file.
    void requireRoomIn(const std::filesystem::path& path) const;
    [[nodiscard]] Refined run(FileFormat format, const std::optional<OcclusionOptions>& occlusion,
                              const JobControl& job) const;
    [[nodiscard]] WriteOptions complete(WriteOptions writing) const;

    bool operator==(const Refinement&) const = default;
};

} // namespace tessera::ui
