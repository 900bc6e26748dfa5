#pragma once

#include "subdivide/adaptive/triangulation.h"

namespace tessera::inline subdivision {

struct AssembledMeshes {
    /// For each mesh of each group in turn, with their corners.
    std::vector<FineMesh> meshes;
    /// For each triangle of each of those.
    std::vector<Buffer<float>> errors;
};

/// Makes meshes of a triangulation. A new vertex is a point of a base face, and inherits everything from that.
/// `errors` has a value for each of its triangles.
AssembledMeshes assembleMeshes(const BaseFaces& faces, const Triangulation& triangulation,
                               std::span<const float> errors, const JobControl& job);

} // namespace tessera::inline subdivision
