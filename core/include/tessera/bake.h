#pragma once

#include <tessera/occlusion.h>
#include <tessera/unwrap.h>

// Link with Tessera::occlusion.

namespace tessera {

struct BakeOptions {
    /// The side of the maps, from `smallestMap` to `largestMap`.
    int size = 2048;
    /// Whether to make new texture coordinates. By default that is done if the model's own cannot hold a bake.
    std::optional<bool> unwraps;
    /// The parts to bake onto, as chooseParts() takes them. The others stay as they are.
    std::vector<std::string> only;
    std::vector<std::string> except;
    /// Traces the fine model's ambient occlusion too, into a map of half the side unless this gives one.
    std::optional<OcclusionOptions> occlusion;
};

struct BakeReport {
    /// There is none if the model's own texture coordinates were kept.
    std::optional<AtlasReport> atlas;
    /// The share of the texels that found no place on the fine surface, and took the nearest one's colour.
    double missedShare = 0;
    /// Those that carry something, of "color", "normal", "metal-roughness", "occlusion" and "emission".
    std::vector<std::string> maps;
    Diagnostics warnings;
};

/// Puts the look of a fine model into maps on a coarse one in the same place, and gives that MikkTSpace tangents. If
/// the fine one has neither materials nor colours, the coarse one keeps its own. A primitive that is merged into
/// another is left empty. Throws OptionError, or LimitError, and the coarse model is then as it was.
BakeReport bakeMaps(Model& coarse, const Model& fine, const BakeOptions& options = {}, const JobControl& job = {});

} // namespace tessera
