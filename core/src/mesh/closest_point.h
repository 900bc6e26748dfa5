#pragma once

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>

namespace tessera::inline meshes {

struct ClosestPoint {
    double distance = HUGE_VAL;
    /// Of the triangle's corners.
    glm::dvec3 weights{0};
};

/// The point of a triangle that is nearest to `point`. The triangle may be a line or a point.
inline ClosestPoint closestOnTriangle(const glm::dvec3& point, const glm::dmat3& corners)
{
    const glm::dvec3 first = corners[1] - corners[0];
    const glm::dvec3 second = corners[2] - corners[0];
    const glm::dvec3 offset = point - corners[0];
    const glm::dvec3 normal = glm::cross(first, second);
    const double whole = glm::dot(normal, normal);
    const glm::dvec3 across = glm::cross(offset, normal);
    glm::dvec3 areas(0, -glm::dot(across, second), glm::dot(across, first));
    areas.x = whole - areas.y - areas.z;
    // The normal of a triangle that is a line is only rounding.
    const bool hasArea = whole > 1e-24 * glm::dot(first, first) * glm::dot(second, second);
    if (hasArea && std::min({areas.x, areas.y, areas.z}) >= 0)
        return {std::abs(glm::dot(offset, normal)) / std::sqrt(whole), areas / whole};

    ClosestPoint squared;
    for (int k = 0; k < 3; ++k) {
        if (hasArea && areas[(k + 2) % 3] >= 0)
            continue;
        const glm::dvec3 edge = corners[(k + 1) % 3] - corners[k];
        const glm::dvec3 toPoint = point - corners[k];
        const double along = std::clamp(glm::dot(toPoint, edge) / std::max(glm::dot(edge, edge), 1e-300), 0.0, 1.0);
        if (const glm::dvec3 rest = toPoint - along * edge; glm::dot(rest, rest) < squared.distance) {
            squared = {glm::dot(rest, rest)};
            squared.weights[k] = 1 - along;
            squared.weights[(k + 1) % 3] = along;
        }
    }
    return {std::sqrt(squared.distance), squared.weights};
}

} // namespace tessera::inline meshes
