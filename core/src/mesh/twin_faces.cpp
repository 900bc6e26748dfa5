#include "mesh/twin_faces.h"

#include <algorithm>

namespace tessera::inline meshes {

std::optional<SingleSidedSurface> mergeTwinFaces(const WeldedSurface& whole)
{
    // Twins that have any neighbour crowd an edge.
    if (std::ranges::none_of(whole.uses, [](const EdgeUse& use) { return use.count > 2; }))
        return std::nullopt;
    std::vector<std::array<std::uint32_t, 3>> sorted;
    for (const glm::uvec3& triangle : whole.triangles) {
        sorted.push_back({triangle.x, triangle.y, triangle.z});
        std::ranges::sort(sorted.back());
    }
    Groups twins = groupEqual(
        sorted.size(),
        [&](std::size_t face) {
            return mixHash(mixHash(mixHash(0, sorted[face][0]), sorted[face][1]), sorted[face][2]);
        },
        [&](std::size_t a, std::size_t b) { return sorted[a] == sorted[b] && !isCollapsed(whole.triangles[a]); });
    if (twins.first.size() == sorted.size())
        return std::nullopt;

    SingleSidedSurface single{whole, std::move(twins.groupOf)};
    WeldedSurface& surface = single.surface;
    surface.firstFace.clear();
    surface.triangles.clear();
    for (const std::uint32_t face : twins.first)
        surface.triangles.push_back(whole.triangles[face]);
    surface.edges = findEdges(surface.triangles);
    surface.uses = findEdgeUses(surface.triangles, surface.edges);
    return single;
}

} // namespace tessera::inline meshes
