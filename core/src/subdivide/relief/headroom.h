#pragma once

#include "subdivide/selection/face_mask.h"

#include <functional>

namespace tessera::inline subdivision {

/// How far a relief goes above the surface, and how far below. Neither is negative.
struct ReliefExtent {
    double above = 0;
    double below = 0;
};

/// Lowers the mask wherever the relief would meet the surface elsewhere, or the relief on that, or would leave little
/// of a wall. Only the places that `isUsed` count. Returns the area on which that takes away a tenth of the height or
/// more.
double lowerToFit(const SmoothRegions& regions, const ReliefExtent& extent, const FaceMask::Margins& margins,
                  const std::function<bool(const FaceSample&)>& isUsed, FaceMask& mask, const JobControl& job);

} // namespace tessera::inline subdivision
