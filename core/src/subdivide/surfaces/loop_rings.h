#pragma once

#include "subdivide/smoothing/loop_rules.h"

#include <tessera/job.h>

namespace tessera::inline subdivision {

/// The other edge of a half-edge's face that meets it at `vertex`.
inline std::size_t edgeBeside(const WeldedSurface& surface, std::size_t halfEdge, std::size_t vertex)
{
    return surface.edges
        .groupOf[startOf(surface.triangles, halfEdge) == vertex ? previousHalfEdge(halfEdge) : nextHalfEdge(halfEdge)];
}

/// The ring of points around each vertex of a cage, level after level of Loop's scheme. A ring's next level depends on
/// that ring alone, and everywhere else the mesh is regular, so these are all that its limit surface needs.
/// Every value is an offset from the vertex's own in the cage.
class LoopRings {
public:
    static constexpr int levels = 8;

    LoopRings(const WeldedSurface& surface, const LoopRules& rules, std::span<const glm::vec3> cage,
              const JobControl& job);

    /// Levels start at 1.
    [[nodiscard]] glm::vec3 centre(std::size_t vertex, int level) const { return at(vertex, level, 0); }
    /// The neighbour along one of the vertex's edges.
    [[nodiscard]] glm::vec3 spoke(std::size_t vertex, std::size_t edge, int level) const;
    [[nodiscard]] glm::vec3 limit(std::size_t vertex) const { return at(vertex, levels + 1, 0); }

    /// Whether the ring is all in one place, as it is where a morph target does nothing.
    [[nodiscard]] bool isStill(std::size_t vertex) const { return m_first[vertex] == m_first[vertex + 1]; }

private:
    /// A ring's points are its centre, and then a spoke for each edge.
    [[nodiscard]] glm::vec3 at(std::size_t vertex, int level, std::size_t point) const
    {
        return isStill(vertex) ? glm::vec3(0)
                               : m_points[m_first[vertex] + point * levels + std::size_t(level) - (point == 0 ? 1 : 0)];
    }

    const WeldedSurface& m_surface;
    /// For the lower and the higher end of each edge: which point of that vertex's ring it leads to.
    Buffer<glm::uvec2> m_spokeOf;
    Buffer<std::size_t> m_first;
    Buffer<glm::vec3> m_points;
};

} // namespace tessera::inline subdivision
