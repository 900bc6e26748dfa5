#pragma once

#include "mesh/grouping.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <unordered_map>

namespace tessera {

// Side 3f + k of a mesh runs from corner k of triangle f to the next corner.

inline std::uint32_t startOf(std::span<const glm::uvec3> triangles, std::size_t side)
{
    assert(side < 3 * triangles.size());
    return reinterpret_cast<const std::uint32_t*>(triangles.data())[side];
}

inline std::size_t nextSide(std::size_t side)
{
    return side + 1 - 3 * std::size_t(side % 3 == 2); // with no branch, which would often be mispredicted
}

inline std::uint32_t endOf(std::span<const glm::uvec3> triangles, std::size_t side)
{
    return startOf(triangles, nextSide(side));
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
            m_values[keyOf(a, b)] = std::max(value, at(a, b));
    }
    [[nodiscard]] float at(std::uint32_t a, std::uint32_t b) const
    {
        const auto found = m_values.empty() ? m_values.end() : m_values.find(keyOf(a, b));
        return found == m_values.end() ? 0 : found->second;
    }
    [[nodiscard]] bool empty() const { return m_values.empty(); }

private:
    static std::uint64_t keyOf(std::uint32_t a, std::uint32_t b)
    {
        return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
    }

    std::unordered_map<std::uint64_t, float> m_values;
};

/// Groups the sides that join the same two vertices, in either direction.
Groups findEdges(std::span<const glm::uvec3> triangles);

/// The triangles on an edge, not counting collapsed ones.
struct EdgeUse {
    std::uint32_t count = 0;
    /// The first two.
    std::array<std::uint32_t, 2> sides{};

    /// Whether it joins exactly two triangles that are wound alike.
    [[nodiscard]] bool isInner(std::span<const glm::uvec3> triangles) const
    {
        return count == 2 && startOf(triangles, sides[0]) != startOf(triangles, sides[1]);
    }
};

Buffer<EdgeUse> findEdgeUses(std::span<const glm::uvec3> triangles, const Groups& edges);

} // namespace tessera
