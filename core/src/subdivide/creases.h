#pragma once

#include "model/mesh_groups.h"

#include <tessera/job.h>

namespace tessera {

/// The model with new normals for those of the groups' meshes that have any: smooth, but for edges that fold by more
/// than `creaseAngle` degrees. Tangents and morphed normals follow, and vertices are copied or joined to suit.
Model withCreases(const Model& model, std::span<const MeshGroup> groups, double creaseAngle, const JobControl& job);

} // namespace tessera
