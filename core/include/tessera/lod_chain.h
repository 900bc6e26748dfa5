#pragma once

#include <tessera/pipeline.h>

// Link with Tessera::pipeline.

namespace tessera {

inline constexpr int mostLevels = 8;

struct LodChainOptions {
    /// In any order. One above the input's triangles refines it, and one below simplifies it.
    std::vector<std::uint64_t> budgets;
    /// Without budgets: the input, and after it levels whose errors grow by about the same factor each.
    int levels = 4;
    /// How far a switch of levels may move the surface on the screen.
    double pixelError = 1;
    /// For every level. The budgets take the place of its detail, and `simplification` says only how to simplify. With
    /// maps or occlusion, the finest level is baked and the others are simplified from it, so all share its images.
    RefineOptions refining;
};

struct LodChain {
    struct Measure {
        /// From the finest level, as Comparison::posed.
        Distance error;
        /// The model's height in pixels below which that is within the pixel error. It is infinite without an error.
        double screenHeight = HUGE_VAL;
    };
    /// Finest first. writeChain() gives each a file of its own.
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

/// Returns one model for a glTF file, in which the levels share the skeleton, clips and materials.
[[nodiscard]] Model combineLevels(const LodChain& chain, LodLayout layout);

} // namespace tessera
