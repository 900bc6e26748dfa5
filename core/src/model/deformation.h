#pragma once

#include "model/hierarchy.h"

#include <tessera/job.h>
#include <tessera/pose.h>

namespace tessera::inline models {

Deformation deformationOf(const Model& model, const Placement& placement, const Pose& pose);

/// The same, and then moved by a matrix.
Deformation transformed(Deformation deformation, const glm::dmat4& matrix);

/// From the mesh's coordinates to the world's, at one vertex.
glm::dmat4 matrixAt(const Deformation& deformation, const Mesh& mesh, std::size_t vertex);

/// Whether it leaves the mesh where it is, but for rounding.
bool leavesInPlace(const Deformation& deformation, const Mesh& mesh);

enum class Placing { Positions, Attributes };

/// deformed() without its checks, and without the influences.
Mesh placedMesh(const Mesh& mesh, const Deformation& deformation, Placing wanted, const JobControl& job);

} // namespace tessera::inline models
