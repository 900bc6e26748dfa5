#pragma once

#include "subdivide/fine_mesh.h"

// The refiner knows triangles, and the scheme knows a quad at each corner of a polygon. Both are laid on the regular
// polygon of as many corners, in the unit circle, in which any way of cutting it into triangles is valid.

namespace tessera::inline subdivision {

glm::dvec2 cornerOfDomain(std::size_t corner, std::size_t count);

/// A point of the quad at a corner, from (0, 0) at that corner to (1, 1) in the polygon's middle.
struct QuadPoint {
    std::size_t corner;
    glm::dvec2 at;
};

/// Where a triangle is in its polygon.
struct TriangleInDomain {
    std::uint32_t polygon;
    /// Which of the polygon's corners its own are.
    glm::uvec3 corners;
    /// How many corners the polygon has.
    std::uint32_t count;

    [[nodiscard]] glm::dmat3x2 places() const
    {
        return {cornerOfDomain(corners.x, count), cornerOfDomain(corners.y, count), cornerOfDomain(corners.z, count)};
    }
};

/// For each triangle of the mesh. `outlines` are its own.
std::vector<TriangleInDomain> layOnDomains(const Mesh& mesh, const Polygons& outlines);

/// The point with these weights in a triangle of a polygon. One on the outline is found without
/// rounding, so that it depends on that edge alone.
QuadPoint findInPolygon(const TriangleInDomain& laid, const glm::dvec3& weights);

/// How the scheme's levels interpolate a value over a polygon: bilinearly in each quad, between a corner, the middles
/// of its two edges, and the mean of all corners.
struct PolygonWeights {
    /// The quad's own corner of the polygon, the next and the one before.
    std::array<std::size_t, 3> corners;
    glm::dvec3 ofCorners;
    double ofMean;
};

/// A mesh's polygons, by its triangles.
class PolygonDomains {
public:
    explicit PolygonDomains(const Mesh& mesh);

    /// The vertices of the triangle's polygon.
    [[nodiscard]] std::span<const std::uint32_t> outlineOf(std::size_t triangle) const
    {
        return outlines[m_laid[triangle].polygon];
    }
    [[nodiscard]] PolygonWeights weightsAt(std::size_t triangle, const glm::dvec3& weights) const;

    const Polygons outlines;

private:
    std::vector<TriangleInDomain> m_laid;
};

} // namespace tessera::inline subdivision
