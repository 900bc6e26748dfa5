#pragma once

#include <tessera/sphere.h>

#include <glm/glm.hpp>

namespace tessera::inline spheres {

/// Both add texture coordinates, and tangents if asked, to a sphere that has normals.
void mapDecal(Mesh& mesh, const SphereOptions& options, const JobControl& job);
void mapEquirectangular(Mesh& mesh, const SphereOptions& options, const JobControl& job);

/// Whether mapEquirectangular() has to split an edge at each pole, which adds four triangles.
bool splitsPoles(const SphereOptions& options);

/// Room for the vertices that a mapping copies, so that adding them seldom moves the whole mesh.
constexpr std::size_t spareVertices(const SphereOptions& options)
{
    return options.mapping == SphereMapping::None ? 0 : 64 * std::size_t(options.frequency) + 256;
}

} // namespace tessera::inline spheres
