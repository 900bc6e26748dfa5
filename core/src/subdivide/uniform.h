#pragma once

#include "mesh/weld.h"
#include "model/mesh_groups.h"

#include <tessera/subdivide.h>

namespace tessera {

/// Splits every triangle of a group's meshes, `level` times over.
std::vector<Mesh> splitUniformly(const MeshGroup& group, Scheme scheme, int level, const JobControl& job);

} // namespace tessera
