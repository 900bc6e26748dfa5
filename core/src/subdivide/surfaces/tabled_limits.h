#pragma once

#include "subdivide/smoothing/loop_cage.h"
#include "subdivide/surfaces/limit.h"

// Limit surfaces that are interpolated between the limit points of one level. The cage must outlive them.

namespace tessera::inline subdivision {

/// Bicubic, so it is exact but for the cells beside an irregular vertex or a crease that is still fading.
LimitMaker tableCatmullClark(const MeshGroup& group, const LoopCage& cage, int level, const JobControl& job);

/// Quadratic, for a cage with creases that fade.
LimitMaker tableLoop(const LoopCage& cage, int level);

} // namespace tessera::inline subdivision
