#pragma once

#include "subdivide/smoothing/loop_cage.h"
#include "subdivide/tessellation_grid.h"

namespace tessera::inline subdivision {

/// Gives fine meshes the positions, normals and morph offsets of Loop's scheme. `grids` number their vertices, and
/// they have all else already.
void smoothByLoop(const LoopCage& cage, std::span<const TessellationGrid> grids, std::span<Mesh> fine,
                  const JobControl& job);

} // namespace tessera::inline subdivision
