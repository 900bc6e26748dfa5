#pragma once

#include "model/hierarchy.h"

#include <tessera/pose.h>

namespace tessera {

Deformation deformationOf(const Model& model, const Placement& placement, const Pose& pose);

/// Whether it leaves the mesh where it is, but for rounding.
bool leavesInPlace(const Deformation& deformation, const Mesh& mesh);

} // namespace tessera
