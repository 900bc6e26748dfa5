#pragma once

#include "mesh/weld.h"

#include <optional>

namespace tessera::inline meshes {

/// A surface in which faces with the same corners, such as the two sides of a leaf, are one.
struct SingleSidedSurface {
    /// Its vertices are those of the whole. `firstFace` is empty.
    WeldedSurface surface;
    /// For each face of the whole, the one that stands for it.
    Buffer<std::uint32_t> faceOf;
};

/// Nothing if no face has a twin.
std::optional<SingleSidedSurface> mergeTwinFaces(const WeldedSurface& whole);

/// Which corner of the triangle that vertex is.
inline int cornerOf(const glm::uvec3& triangle, std::uint32_t vertex)
{
    return triangle.x == vertex ? 0 : triangle.y == vertex ? 1 : 2;
}

/// For two triangles with the same corners.
inline bool areWoundAlike(const glm::uvec3& a, const glm::uvec3& b)
{
    return cornerOf(a, b.y) == (cornerOf(a, b.x) + 1) % 3;
}

} // namespace tessera::inline meshes
