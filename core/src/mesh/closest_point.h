#pragma once

#include "mesh/normals.h"

#include <algorithm>

namespace tessera::inline meshes {

struct ClosestPoint {
    double distance = HUGE_VAL;
    /// Of the triangle's corners.
    glm::dvec3 weights{0};
};

/// The point of a triangle that is nearest to `point`. The triangle may be a line or a point.
inline ClosestPoint closestOnTriangle(const glm::dvec3& point, const glm::dmat3& corners)
{
    const glm::dvec3 normal = unitOrZero(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
    ClosestPoint onOutline;
    glm::dvec3 areas;
    for (int k = 0; k < 3; ++k) {
        const glm::dvec3 edge = corners[(k + 1) % 3] - corners[k];
        const glm::dvec3 toPoint = point - corners[k];
        const double along = std::clamp(glm::dot(toPoint, edge) / std::max(glm::dot(edge, edge), 1e-300), 0.0, 1.0);
        if (const double distance = glm::distance(toPoint, along * edge); distance < onOutline.distance) {
            onOutline = {distance};
            onOutline.weights[k] = 1 - along;
            onOutline.weights[(k + 1) % 3] = along;
        }
        areas[(k + 2) % 3] = glm::dot(glm::cross(edge, toPoint), normal);
    }
    const double whole = areas.x + areas.y + areas.z;
    if (!(whole > 0) || std::min({areas.x, areas.y, areas.z}) < 0)
        return onOutline;
    return {std::abs(glm::dot(point - corners[0], normal)), areas / whole};
}

} // namespace tessera::inline meshes
