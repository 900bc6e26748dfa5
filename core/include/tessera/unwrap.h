#pragma once

#include <tessera/job.h>
#include <tessera/model.h>

// Link with Tessera::occlusion.

namespace tessera {

/// The side of a map, in pixels.
inline constexpr int smallestMap = 16;
inline constexpr int largestMap = 8192;
/// The most triangles that can be given new texture coordinates.
inline constexpr int mostUnwrapped = 500'000;

struct UnwrapOptions {
    /// The side of the image that the gutters are to suit.
    int size = 2048;
    /// The set to make or replace. Materials are left as they are, so choose one that none of them uses.
    int texCoordSet = 0;
    /// The parts to unwrap, as chooseParts() takes them.
    std::vector<std::string> only;
    std::vector<std::string> except;
};

struct AtlasReport {
    std::size_t charts = 0;
    /// Of the unit square, from 0 to 1.
    double usedShare = 0;
};

/// Cuts the parts into charts, flattens those, and packs them into the unit square at one density, without overlaps.
/// Vertices on the seams are copied. Throws OptionError, or LimitError for more than `mostUnwrapped` triangles.
AtlasReport unwrap(Model& model, const UnwrapOptions& options = {}, const JobControl& job = {});

} // namespace tessera
