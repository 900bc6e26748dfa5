#pragma once

#include "model/mesh_groups.h"
#include "subdivide/fine_mesh.h"

#include <tessera/subdivide.h>

namespace tessera {

/// Splits every triangle of a group's meshes, `options.level` times over.
std::vector<FineMesh> splitUniformly(const MeshGroup& group, const SubdivideOptions& options, Corners corners,
                                     const JobControl& job);

} // namespace tessera
