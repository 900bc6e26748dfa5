#pragma once

#include "subdivide/fine_mesh.h"

// The refiner knows triangles, and the scheme knows a quad at each corner of a polygon. Both are laid on the regular
// polygon of as many corners, in the unit circle, in which any way of cutting it into triangles is valid.

namespace tessera {

glm::dvec2 cornerOfDomain(std::size_t corner, std::size_t count);

/// A point of the quad at a corner, from (0, 0) at that corner to (1, 1) in the polygon's middle.
struct QuadPoint {
    std::size_t corner;
    glm::dvec2 at;
};

QuadPoint findInDomain(const glm::dvec2& point, std::size_t count);

/// Where a triangle is in its polygon.
struct TriangleInDomain {
    std::uint32_t polygon;
    /// Which of the polygon's corners its own are.
    glm::uvec3 corners;
    glm::dmat3x2 places;
};

/// For each triangle of the mesh. `outlines` are its own.
std::vector<TriangleInDomain> layOnDomains(const Mesh& mesh, const Polygons& outlines);

} // namespace tessera
