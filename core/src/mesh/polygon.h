#pragma once

#include <tessera/buffer.h>
#include <tessera/job.h>

#include <glm/vec3.hpp>

#include <cstdint>

namespace tessera::inline meshes {

/// Appends the triangles of a convex polygon, as a fan from its first corner.
void addFan(std::span<const std::uint32_t> corners, Buffer<glm::uvec3>& triangles);

/// Appends the n − 2 triangles of a polygon, wound as it is: a fan if it is convex, and otherwise by clipping ears.
void triangulate(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions,
                 Buffer<glm::uvec3>& triangles, const JobControl& job);

} // namespace tessera::inline meshes
