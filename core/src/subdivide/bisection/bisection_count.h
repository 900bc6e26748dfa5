#pragma once

#include <tessera/mesh.h>

#include <glm/glm.hpp>

#include <algorithm>

namespace tessera::inline subdivision {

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

/// Halving a sliver only makes more slivers, as many as the square of its length, so it is cut across instead.
/// All three are squared: the longest edge, the height over it, and the limit.
inline bool isSliver(double longest, double height, double limit)
{
    return longest > 64 * std::max(height, limit);
}

/// How many triangles splitLongEdges() gives on flat faces, but for rounding and for an estimate of slivers. It is
/// quick, and gives up soon after passing `enough`.
double countAfterSplitting(const Mesh& mesh, const EdgeLimit& limit, double enough);

} // namespace tessera::inline subdivision
