#include "mesh/edges.h"

#include <algorithm>
#include <cassert>

namespace tessera::inline meshes {

Groups findEdges(std::span<const glm::uvec3> triangles)
{
    Buffer<std::uint64_t> keys(3 * triangles.size());
    std::uint32_t highest = 0;
    for (std::size_t face = 0; face < triangles.size(); ++face) {
        const glm::uvec3& corners = triangles[face];
        highest = std::max({highest, corners.x, corners.y, corners.z});
        keys[3 * face] = edgeKey(corners.x, corners.y);
        keys[3 * face + 1] = edgeKey(corners.y, corners.z);
        keys[3 * face + 2] = edgeKey(corners.z, corners.x);
    }
    // The higher end, since subdivision numbers the vertices with most edges first.
    return groupEqualAtVertices(
        keys.size(), std::size_t{highest} + 1, 3, [&](std::size_t halfEdge) { return std::uint32_t(keys[halfEdge]); },
        [&](std::size_t halfEdge) { return mixHash(0, keys[halfEdge]); },
        [&](std::size_t a, std::size_t b) { return keys[a] == keys[b]; });
}

Buffer<EdgeUse> findEdgeUses(std::span<const glm::uvec3> triangles, const Groups& edges)
{
    assert(edges.groupOf.size() == 3 * triangles.size());
    Buffer<EdgeUse> uses(edges.first.size(), {});
    for (std::uint32_t face = 0; face < triangles.size(); ++face) {
        for (std::uint32_t halfEdge = 3 * face; halfEdge < 3 * face + 3 && !isCollapsed(triangles[face]); ++halfEdge) {
            EdgeUse& use = uses[edges.groupOf[halfEdge]];
            if (use.count < 2)
                use.halfEdges[use.count] = halfEdge;
            ++use.count;
        }
    }
    return uses;
}

} // namespace tessera::inline meshes
