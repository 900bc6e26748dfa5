#include "mesh/edges.h"

#include <algorithm>
#include <cassert>

namespace tessera {

Groups findEdges(std::span<const glm::uvec3> triangles)
{
    Buffer<std::uint64_t> keys(3 * triangles.size());
    std::uint32_t highest = 0;
    for (std::size_t face = 0; face < triangles.size(); ++face) {
        const auto key = [](std::uint64_t a, std::uint64_t b) { return std::min(a, b) << 32 | std::max(a, b); };
        const glm::uvec3& corners = triangles[face];
        highest = std::max({highest, corners.x, corners.y, corners.z});
        keys[3 * face] = key(corners.x, corners.y);
        keys[3 * face + 1] = key(corners.y, corners.z);
        keys[3 * face + 2] = key(corners.z, corners.x);
    }
    // The higher end, since subdivision numbers the vertices with most edges first.
    return groupEqualAtVertices(
        keys.size(), std::size_t{highest} + 1, 3, [&](std::size_t side) { return std::uint32_t(keys[side]); },
        [&](std::size_t side) { return mixHash(0, keys[side]); },
        [&](std::size_t a, std::size_t b) { return keys[a] == keys[b]; });
}

Buffer<EdgeUse> findEdgeUses(std::span<const glm::uvec3> triangles, const Groups& edges)
{
    assert(edges.groupOf.size() == 3 * triangles.size());
    Buffer<EdgeUse> uses(edges.first.size(), {});
    for (std::uint32_t face = 0; face < triangles.size(); ++face) {
        for (std::uint32_t side = 3 * face; side < 3 * face + 3 && !isCollapsed(triangles[face]); ++side) {
            EdgeUse& use = uses[edges.groupOf[side]];
            if (use.count < 2)
                use.sides[use.count] = side;
            ++use.count;
        }
    }
    return uses;
}

} // namespace tessera
