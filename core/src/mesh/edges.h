#pragma once

#include "mesh/grouping.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <unordered_map>

namespace tessera::inline meshes {

// Half-edge 3f + k of a mesh runs from corner k of triangle f to the next corner.

inline std::uint32_t startOf(std::span<const glm::uvec3> triangles, std::size_t halfEdge)
{
    assert(halfEdge < 3 * triangles.size());
    return reinterpret_cast<const std::uint32_t*>(triangles.data())[halfEdge];
}

inline std::size_t nextHalfEdge(std::size_t halfEdge)
{
    return halfEdge + 1 - 3 * std::size_t(halfEdge % 3 == 2); // a branch would often be mispredicted
}

inline std::size_t previousHalfEdge(std::size_t halfEdge)
{
    return nextHalfEdge(nextHalfEdge(halfEdge));
}

inline std::uint32_t endOf(std::span<const glm::uvec3> triangles, std::size_t halfEdge)
{
    return startOf(triangles, nextHalfEdge(halfEdge));
}

inline std::array<std::uint32_t, 2> endsOf(std::span<const glm::uvec3> triangles, std::size_t halfEdge)
{
    return {startOf(triangles, halfEdge), endOf(triangles, halfEdge)};
}

/// The same for an edge's ends in either order.
inline std::uint64_t edgeKey(std::uint64_t a, std::uint64_t b)
{
    return std::min(a, b) << 32 | std::max(a, b);
}

inline bool isCollapsed(const glm::uvec3& triangle)
{
    return triangle.x == triangle.y || triangle.y == triangle.z || triangle.z == triangle.x;
}

/// A value above 0 for a few edges, by their ends in either order.
class EdgeValues {
public:
    /// The larger one stays.
    void raise(std::uint32_t a, std::uint32_t b, float value)
    {
        if (value > 0)
            m_values[edgeKey(a, b)] = std::max(value, at(a, b));
    }
    [[nodiscard]] float at(std::uint32_t a, std::uint32_t b) const
    {
        const auto found = m_values.empty() ? m_values.end() : m_values.find(edgeKey(a, b));
        return found == m_values.end() ? 0 : found->second;
    }
    // The same for a half-edge's.
    void raise(const std::array<std::uint32_t, 2>& ends, float value) { raise(ends[0], ends[1], value); }
    [[nodiscard]] float at(const std::array<std::uint32_t, 2>& ends) const { return at(ends[0], ends[1]); }
    [[nodiscard]] bool empty() const { return m_values.empty(); }

private:
    std::unordered_map<std::uint64_t, float> m_values;
};

/// Groups the half-edges that join the same two vertices, in either direction.
Groups findEdges(std::span<const glm::uvec3> triangles);

/// The triangles on an edge, not counting collapsed ones.
struct EdgeUse {
    std::uint32_t count = 0;
    /// The first two.
    std::array<std::uint32_t, 2> halfEdges{};

    /// Whether it joins exactly two triangles that are wound alike.
    [[nodiscard]] bool isInner(std::span<const glm::uvec3> triangles) const
    {
        return count == 2 && startOf(triangles, halfEdges[0]) != startOf(triangles, halfEdges[1]);
    }
};

Buffer<EdgeUse> findEdgeUses(std::span<const glm::uvec3> triangles, const Groups& edges);

} // namespace tessera::inline meshes
