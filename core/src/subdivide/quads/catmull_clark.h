#pragma once

#include "mesh/weld.h"
#include "model/mesh_groups.h"
#include "subdivide/fine_mesh.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// To a level, or at level 0 onto the limit surface. No polygon has two corners in a row at one place.
/// `welded` is from weldWithCreases(), and need not have its edges.
std::vector<FineMesh> splitIntoQuads(const MeshGroup& group, const WeldedSurface& welded,
                                     const SubdivideOptions& options, Corners corners, const JobControl& job);

/// The triangles that one mesh of the group will have.
double countQuadTriangles(const MeshGroup& group, std::size_t member, int level);

} // namespace tessera::inline subdivision
