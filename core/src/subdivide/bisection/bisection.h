#pragma once

#include "mesh/weld.h"
#include "model/mesh_groups.h"
#include "subdivide/bisection/bisection_count.h"
#include "subdivide/fine_mesh.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// Halves each triangle's longest edge for as long as that is too long, which never makes an angle less than half the
/// smallest that there was (Rosenberg and Stenger, 1975). Slivers are first cut across. Whether an edge is halved
/// depends on its ends alone, so neighbours agree without asking each other. Throws LimitError once there would be more
/// than `options.maxTriangles`. Edges that meet a held edge may be as long as that one.
std::vector<FineMesh> splitLongEdges(const MeshGroup& group, const SubdivideOptions& options, Corners corners,
                                     const JobControl& job);

} // namespace tessera::inline subdivision
