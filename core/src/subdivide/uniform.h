#pragma once

#include "mesh/mesh_groups.h"
#include "mesh/weld.h"

#include <tessera/subdivide.h>

namespace tessera {

/// Splits every triangle of meshes that share a space, `level` times over.
std::vector<Mesh> splitUniformly(const MeshGroup& group, Scheme scheme, int level, const JobControl& job);

} // namespace tessera
