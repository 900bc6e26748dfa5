#pragma once

#include "mesh/mesh_groups.h"
#include "mesh/weld.h"

#include <tessera/subdivide.h>

namespace tessera {

struct EdgeLimit {
    double length;
    /// Stretches each axis before an edge is measured.
    glm::dvec3 scale{1};
};

/// Halves each triangle's longest edge for as long as that is too long, which never makes an angle less than half the
/// smallest that there was (Rosenberg and Stenger, 1975). Whether an edge is halved depends on its ends alone, so
/// neighbours agree without asking each other. Throws LimitError once there would be more than `maxTriangles`.
std::vector<Mesh> splitLongEdges(const MeshGroup& group, Scheme scheme, const EdgeLimit& limit,
                                 std::uint64_t maxTriangles, const JobControl& job);

/// How many triangles that gives on flat faces, but for rounding. Quick, and it gives up soon after passing `enough`.
double countAfterSplitting(const Mesh& mesh, const EdgeLimit& limit, double enough);

} // namespace tessera
