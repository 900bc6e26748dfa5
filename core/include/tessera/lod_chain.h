#pragma once

#include <tessera/pipeline.h>

// Link with Tessera::pipeline.

namespace tessera {

inline constexpr int mostLevels = 8;

struct LodChainOptions {
    /// In any order. One above the input's triangles refines it, and one below simplifies it.
    std::vector<std::uint64_t> budgets;
    /// With one budget or none: that or the input, and after it levels whose errors grow by about the same factor each.
    int levels = 4;
    /// How far a switch of levels may move the surface on the screen.
    double pixelError = 1;
    /// For every level. The budgets take the place of its detail, and `simplification` says only how to simplify. With
    /// maps or occlusion, the finest level is baked and the others are simplified from it, so all share its images.
    RefineOptions refining;
    /// For a picture that should not wait: the coarse levels are simplified from finer ones, which leaves a larger
    /// error, and that is measured in at most 512 poses.
    bool isQuick = false;

    bool operator==(const LodChainOptions&) const = default;
};

struct LodChain {
    struct Measure {
        /// From the finest level, as Comparison::posed. With body groups, it is the largest of any choice.
        Distance error;
        /// The model's height in pixels below which that is within the pixel error. It is infinite without an error.
        double screenHeight = HUGE_VAL;
    };
    /// Finest first.
    std::vector<RefineResult> levels;
    std::vector<Measure> measures;
    /// At rest, along Y. For a model that lies flat, it is the longest side.
    double height = 0;
};

/// Returns the triangles that a budget is set against: those of the model's finest level, counted as the destination
/// holds them. Throws OptionError.
[[nodiscard]] std::uint64_t trianglesToChain(const Model& model, const RefineOptions& options);

/// Returns up to `mostLevels` levels of detail. Of a model that has some already, it starts from the finest. Throws as
/// refine() does.
[[nodiscard]] LodChain makeLodChain(const Model& model, const LodChainOptions& options, const JobControl& job = {});

/// Returns the levels that a model has already, measured as for LodChainOptions::isQuick. Throws OptionError.
[[nodiscard]] LodChain splitLevels(const Model& model, double pixelError = 1, const JobControl& job = {});

/// Returns one model for a glTF or a QC, in which the levels share the skeleton, clips and materials.
[[nodiscard]] Model combineLevels(const LodChain& chain, LodLayout layout);

/// Returns the layout that is wanted, or by default MSFT_lod for glTF and otherwise a file for each level. Throws
/// OptionError if the format of `path` cannot hold it.
[[nodiscard]] LodLayout chooseLayout(const std::filesystem::path& path, std::optional<LodLayout> wanted = {});

/// Writes the chain in that layout. Returns one report if the levels are in one glTF or QC, and otherwise one for each
/// level. Throws as writeChain() does.
std::vector<WriteReport> writeLodChain(const LodChain& chain, const std::filesystem::path& path,
                                       std::optional<LodLayout> layout = {}, const WriteOptions& options = {},
                                       const JobControl& job = {});

} // namespace tessera
