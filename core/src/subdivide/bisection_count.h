#pragma once

#include <tessera/mesh.h>

#include <glm/glm.hpp>

namespace tessera {

struct EdgeLimit {
    double length;
    /// Stretches each axis before an edge is measured.
    glm::dvec3 scale{1};

    [[nodiscard]] double squaredLengthOf(const glm::vec3& start, const glm::vec3& end) const
    {
        const glm::dvec3 edge = (glm::dvec3(start) - glm::dvec3(end)) * scale;
        return glm::dot(edge, edge);
    }
};

/// How many triangles splitLongEdges() gives on flat faces, but for rounding. It is quick, and gives up soon after
/// passing `enough`.
double countAfterSplitting(const Mesh& mesh, const EdgeLimit& limit, double enough);

} // namespace tessera
