#pragma once

#include "subdivide/relief/placed_stamp.h"

#include <deque>

namespace tessera::inline subdivision {

/// Where a displacement's pattern and its stamps go, and how much of their height they have there.
struct ReliefLayout {
    /// `options` have a valid displacement. The regions must outlive it.
    ReliefLayout(const SmoothRegions& regions, const SubdivideOptions& options, const JobControl& job);

    /// Whether any of them may move a point of the face.
    [[nodiscard]] bool movesFace(std::size_t face) const;
    /// Whether none moves any point of the half-edge.
    [[nodiscard]] bool stopsAt(std::size_t halfEdge) const;

    /// What a value of 1 raises the surface by, in its coordinates.
    double height = 0;
    /// Over which the relief fades out at hard edges; 0 if it goes on over them.
    double margin = 0;
    /// Whether triangles that cross all the same are parted. Where a scheme's crease fades, that costs more than the
    /// error
    /// allows, which only a print is worth.
    bool untangles = true;
    /// None without a map.
    std::optional<FaceMask> pattern;
    std::deque<PlacedStamp> stamps;
    /// The share of the surface on which the relief is lowered to fit.
    double loweredShare = 0;
};

} // namespace tessera::inline subdivision
