#pragma once

#include "model/mesh_groups.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

struct ReadyPolygons {
    /// Nothing if the input will do.
    std::optional<Model> model;
    std::uint64_t pairedTriangles = 0;
};

/// For Catmull and Clark's scheme, the groups' meshes have their triangles joined if the options say so, and lose each
/// corner that is where the one before it is. With a largest deviation, polygons that are far from flat become
/// triangles.
ReadyPolygons readyPolygons(const Model& model, std::span<const MeshGroup> groups, const SubdivideOptions& options,
                            const JobControl& job);

} // namespace tessera::inline subdivision
