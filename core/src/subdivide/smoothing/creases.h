#pragma once

#include "model/mesh_groups.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

bool anyHasCreases(std::span<const MeshGroup> groups);

/// The model with new normals for those of the groups' meshes that have any: smooth, but for hard edges. Tangents and
/// morphed normals follow, and vertices are copied or joined to suit. For a smoothing scheme, the edges that fold by
/// more than the crease angle are first marked in Mesh::sharpness, and the infinitely sharp ones are the hard ones.
Model withCreases(const Model& model, std::span<const MeshGroup> groups, const SubdivideOptions& options,
                  const JobControl& job);

} // namespace tessera::inline subdivision
