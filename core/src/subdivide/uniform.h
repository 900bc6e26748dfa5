#pragma once

#include "mesh/weld.h"
#include "model/mesh_groups.h"
#include "subdivide/fine_mesh.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// Splits every triangle of a group's meshes, `options.level` times over. A caller that has already welded the
/// meshes, by position and influences, can give that surface.
std::vector<FineMesh> splitUniformly(const MeshGroup& group, const SubdivideOptions& options, Corners corners,
                                     const JobControl& job, const WeldedSurface* welded = nullptr);

} // namespace tessera::inline subdivision
