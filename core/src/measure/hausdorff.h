#pragma once

#include "mesh/triangle_tree.h"

namespace tessera::inline measuring {

/// A point of a triangle that stays with it in every pose.
struct SurfacePoint {
    std::uint32_t triangle;
    glm::vec3 weights;
};

/// Triangles in one pose, which something else owns.
struct Triangles {
    std::span<const glm::vec3> positions;
    std::span<const glm::uvec3> corners;

    [[nodiscard]] glm::dmat3 operator[](std::size_t triangle) const
    {
        return {positions[corners[triangle].x], positions[corners[triangle].y], positions[corners[triangle].z]};
    }
    [[nodiscard]] glm::dvec3 at(const SurfacePoint& point) const
    {
        return (*this)[point.triangle] * glm::dvec3(point.weights);
    }
};

/// That many points, spread evenly by area, in the order of their triangles. There must be a triangle.
std::vector<SurfacePoint> spreadPoints(const Triangles& triangles, std::size_t count, const JobControl& job);

/// How far each point is from the tree's triangles.
std::vector<double> distancesOf(std::span<const SurfacePoint> points, const Triangles& triangles,
                                const TriangleTree& to, const JobControl& job);

struct HausdorffSearch {
    /// A distance that some point is known to have. The larger it is, the less is searched.
    double known = 0;
    /// A point that is no more than 0.5% and this much further is not looked for.
    double tolerance = 0;
    /// For each few hundred triangles: how many pieces of them are looked at before the search gives up.
    std::size_t mostPieces = SIZE_MAX;
};

/// The one-sided Hausdorff distance: the furthest that a point of the triangles is from those of the tree.
double furthestFrom(const Triangles& triangles, const TriangleTree& to, const HausdorffSearch& search,
                    const JobControl& job);

} // namespace tessera::inline measuring
