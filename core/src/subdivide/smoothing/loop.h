#pragma once

#include "subdivide/smoothing/loop_cage.h"
#include "subdivide/tessellation_grid.h"

namespace tessera {

/// Gives fine meshes the positions, normals and morph offsets of Loop's scheme. `grids` number their vertices, and
/// they have all else already.
void smoothByLoop(const LoopCage& cage, std::span<const TessellationGrid> grids, std::span<Mesh> fine,
                  const JobControl& job);

/// Whether welding changed nothing, so that the surface's edges are also those of the one mesh.
bool isUnchanged(const WeldedSurface& surface);

} // namespace tessera
