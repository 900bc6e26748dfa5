#pragma once

#include <tessera/job.h>
#include <tessera/mesh.h>

#include <optional>

namespace tessera::inline subdivision {

/// Pairs a mesh's triangles into the quads that they were, which reorders them. Only triangles that share two vertices
/// pair, so none do across a seam or a hard edge; nor across a crease, or a fold of more than `creaseAngle` degrees.
/// Returns how many were paired.
std::size_t joinTriangles(Mesh& mesh, std::optional<double> creaseAngle, const JobControl& job);

} // namespace tessera::inline subdivision
