#pragma once

#include "model/mesh_groups.h"
#include "subdivide/fine_mesh.h"

#include <tessera/job.h>

namespace tessera::inline subdivision {

/// Smoothing slides vertices along the surface. This gives each the texture coordinates, and any kept shading, of the
/// point of the input that it now lies over, so the texture stays where it was.
void projectTexCoords(const MeshGroup& group, std::span<FineMesh> fine, const JobControl& job);

} // namespace tessera::inline subdivision
