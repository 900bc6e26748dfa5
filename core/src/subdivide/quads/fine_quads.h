#pragma once

#include "model/mesh_groups.h"
#include "subdivide/fine_mesh.h"
#include "subdivide/quads/net.h"

// The faces of a mesh that Catmull and Clark's scheme has made.

namespace tessera::inline subdivision {

/// Those of the net's next level.
void setQuads(Mesh& mesh, const Net& net, const JobControl& job);

/// A quad may lie across the triangles of its polygon. Its corners are then given on the nearest one.
FineMesh withPolygonOrigins(Mesh mesh, const Mesh& coarse, const Polygons& outlines, int level, Corners corners);

/// Each new vertex on an edge that must stay whole, and the nearer end of that edge.
using HeldPoints = std::vector<std::pair<Net::Index, Net::Index>>;

/// `nets` are the mesh's own, from level 0 to the one before the last.
HeldPoints findHeldPoints(const MeshGroup& group, std::size_t member, std::span<const Net> nets);

/// Makes the held edges whole again, so that the row of quads beside each becomes two fans of triangles.
void joinHeldPoints(const HeldPoints& held, const Mesh& coarse, const Polygons& outlines, FineMesh& fine);

} // namespace tessera::inline subdivision
