#pragma once

#include <tessera/job.h>
#include <tessera/mesh.h>

namespace tessera::inline subdivision {

/// Turns the normals, tangents and morphed normals of meshes that have any, as far as displacing has turned their
/// triangles. So where the relief is level, the shading is as it was. `before` has their earlier positions, end to end.
/// Where the relief folds by more than `creaseAngle` degrees, copies of vertices are added.
void followRelief(std::span<Mesh* const> meshes, std::span<const glm::vec3> before, double creaseAngle,
                  const JobControl& job);

} // namespace tessera::inline subdivision
