#pragma once

#include "subdivide/selection/smooth_regions.h"

namespace tessera::inline subdivision {

/// The walls and floors of a solid's bores, slots and sockets, and where it touches another.
struct Enclosure {
    /// For each face.
    std::vector<bool> isEnclosed;
    /// On the other faces, of which only a part is.
    std::vector<FaceSample> samples;
};

/// Of the faces that have a flag. Another piece counts if it is within `gap`.
Enclosure findEnclosure(const SmoothRegions& regions, const std::vector<bool>& faces, double spacing, double gap,
                        const JobControl& job);

} // namespace tessera::inline subdivision
