#pragma once

#include "model/mesh_groups.h"
#include "subdivide/fine_mesh.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// Replaces the interpolated offsets of new vertices, so that each morph target at its full weight gives the curved
/// surface of the morphed input. The fine meshes are the group's, with their corners.
void curveMorphs(const MeshGroup& group, const SubdivideOptions& options, std::span<FineMesh> fine,
                 const JobControl& job);

} // namespace tessera::inline subdivision
