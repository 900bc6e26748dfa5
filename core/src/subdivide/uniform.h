#pragma once

#include "mesh/weld.h"

#include <tessera/subdivide.h>

namespace tessera {

/// Splits every triangle of meshes that share a space, `level` times over.
std::vector<Mesh> splitUniformly(MeshList meshes, Scheme scheme, int level, const JobControl& job);

} // namespace tessera
