#pragma once

#include "mesh/spaces.h"
#include "mesh/weld.h"
#include "subdivide/lattice.h"

namespace tessera {

/// Gives fine meshes the positions, normals and morph offsets of Loop's scheme. `lattices` number their vertices, and
/// they have all else already.
void smoothByLoop(const Space& coarse, const Welded& surface, std::span<const Lattice> lattices, std::span<Mesh> fine,
                  const JobControl& job);

/// Whether welding changed nothing, so that the surface's edges are also those of the one mesh.
bool isUnchanged(const Welded& surface);

} // namespace tessera
