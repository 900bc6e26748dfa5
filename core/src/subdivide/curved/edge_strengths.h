#pragma once

#include "model/mesh_groups.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// Sets MeshGroup::edgeStrengths, so that no patch folds over, reaches another surface or passes the options' largest
/// deviation. The groups have their shape normals and their pins.
void limitEdgeStrengths(const Model& model, std::span<MeshGroup> groups, const SubdivideOptions& options,
                        const JobControl& job);

} // namespace tessera::inline subdivision
