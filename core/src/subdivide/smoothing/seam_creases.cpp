#include "subdivide/smoothing/seam_creases.h"

#include "mesh/disjoint_sets.h"
#include "mesh/faces.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"
#include "model/bounds.h"
#include "subdivide/uniform.h"

namespace tessera::inline subdivision {
namespace {

/// For each mesh, the coordinates that its images go by. Empty if it has none.
std::vector<std::span<const glm::vec2>> texCoordsInUse(const PreparedModel& prepared, const MeshGroup& group)
{
    std::vector<std::span<const glm::vec2>> sets(group.meshes.size());
    for (std::size_t member = 0; member < sets.size(); ++member) {
        const Material material = prepared.materialOf(group.members[member]);
        for (const auto map : materialMaps) {
            if (sets[member].empty() && (material.*map).image)
                sets[member] = texCoordsOf(*group.meshes[member], (material.*map).texCoordSet);
        }
    }
    return sets;
}

struct SeamEdge {
    std::array<std::uint32_t, 2> ends;
    double length;
    /// How far smoothing moves it sideways.
    double slide;
};

std::vector<SeamEdge> findSeamEdges(const MeshGroup& group, std::span<const std::span<const glm::vec2>> texCoords,
                                    const SubdivideOptions& options, const WeldedSurface& surface,
                                    const JobControl& job)
{
    std::vector<SeamEdge> seams;
    const std::vector<FineMesh> limit =
        splitUniformly(group, {.scheme = options.scheme, .level = 0, .strength = options.strength, .atLimit = true},
                       Corners::Drop, job);
    struct End {
        std::size_t member;
        glm::vec2 texCoord;
        glm::dvec3 motion;
    };
    const auto endAt = [&](std::size_t corner) {
        const auto member =
            std::size_t(std::ranges::upper_bound(surface.firstFace, corner / 3) - surface.firstFace.begin() - 1);
        const Mesh& mesh = *group.meshes[member];
        const std::uint32_t vertex = startOf(mesh.triangles, corner - 3 * surface.firstFace[member]);
        return End{member, texCoords[member].empty() ? glm::vec2(0) : texCoords[member][vertex],
                   limit[member].mesh.positions[vertex] - mesh.positions[vertex]};
    };
    for (const EdgeUse& use : surface.uses) {
        if (!use.isInner(surface.triangles))
            continue;
        const auto [one, other] = use.halfEdges;
        const End start = endAt(one);
        const End end = endAt(nextHalfEdge(one));
        if (start.member == endAt(other).member && end.texCoord == endAt(other).texCoord &&
            start.texCoord == endAt(nextHalfEdge(other)).texCoord)
            continue;
        const std::array ends = endsOf(surface.triangles, one);
        const glm::dvec3 normal = unitOrZero(areaNormal(surface.positions, surface.triangles[one / 3])) +
                                  unitOrZero(areaNormal(surface.positions, surface.triangles[other / 3]));
        const glm::dvec3 across =
            unitOrZero(glm::cross(glm::dvec3(surface.positions[ends[1]] - surface.positions[ends[0]]), normal));
        const double slide =
            std::abs(glm::dot(start.motion + end.motion, across)) / 2 * glm::length(across * group.scale);
        seams.push_back({ends,
                         glm::distance(glm::dvec3(surface.positions[ends[0]]), glm::dvec3(surface.positions[ends[1]])),
                         slide});
    }
    return seams;
}

/// For each vertex, how many of the edges end there.
std::vector<int> valencesOf(std::span<const SeamEdge> edges, std::size_t vertices)
{
    std::vector<int> valences(vertices);
    for (const SeamEdge& edge : edges) {
        for (const std::uint32_t end : edge.ends)
            ++valences[end];
    }
    return valences;
}

/// Gives each edge the mean slide of its chain, which runs on through every vertex that has just two of the edges.
/// Returns each edge's chain.
std::vector<std::uint32_t> averageAlongChains(std::span<SeamEdge> edges, std::span<const int> valences)
{
    DisjointSets sets(edges.size());
    std::vector<std::size_t> seenAt(valences.size(), SIZE_MAX);
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        for (const std::uint32_t end : edges[edge].ends) {
            if (valences[end] == 2 && seenAt[end] != SIZE_MAX)
                sets.join(edge, seenAt[end]);
            seenAt[end] = edge;
        }
    }
    std::vector<std::uint32_t> chains(edges.size());
    std::vector<glm::dvec2> sums(edges.size(), glm::dvec2(0));
    for (std::size_t edge = 0; edge < edges.size(); ++edge)
        sums[chains[edge] = sets.leader(edge)] += glm::dvec2(edges[edge].slide, 1) * edges[edge].length;
    for (std::size_t edge = 0; edge < edges.size(); ++edge)
        edges[edge].slide = sums[chains[edge]].x / std::max(sums[chains[edge]].y, DBL_MIN);
    return chains;
}

/// Adds them to the surface's creases. `unseen` is how far a seam may slide.
void creaseWholeSeams(std::vector<SeamEdge> edges, double unseen, WeldedSurface& surface)
{
    constexpr double sharpest = 4;
    averageAlongChains(edges, valencesOf(edges, surface.positions.size()));
    std::erase_if(edges, [&](const SeamEdge& edge) { return !(edge.slide > unseen); });
    const std::vector<int> valences = valencesOf(edges, surface.positions.size());
    const std::vector<std::uint32_t> chains = averageAlongChains(edges, valences);
    std::vector<bool> isOnBorder(valences.size());
    for (const EdgeUse& use : surface.uses) {
        if (use.count == 1)
            isOnBorder[startOf(surface.triangles, use.halfEdges[0])] = true;
    }
    std::vector<bool> isBroken(edges.size());
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        for (const std::uint32_t end : edges[edge].ends) {
            if (valences[end] != (isOnBorder[end] ? 1 : 2))
                isBroken[chains[edge]] = true;
        }
    }
    // Each level for which a seam stays sharp halves its slide.
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
        if (!isBroken[chains[edge]])
            surface.creases.raise(edges[edge].ends, float(std::min(std::log2(edges[edge].slide / unseen), sharpest)));
    }
}

} // namespace

void creaseSlidingSeams(PreparedModel& prepared, const SubdivideOptions& options, const JobControl& job)
{
    constexpr double unseenShare = 0.002;
    std::optional<double> size;
    std::optional<WeldedSurface> surface;
    prepared.changeMeshes([&](std::size_t index, std::size_t member) -> std::optional<Mesh> {
        const MeshGroup& group = prepared.parts.groups[index];
        if (member == 0) {
            surface.reset();
            const auto texCoords = texCoordsInUse(prepared, group);
            if (std::ranges::all_of(texCoords, std::ranges::empty))
                return std::nullopt;
            size = size ? size : roughBounds(prepared.model()).longestSide();
            surface.emplace(group.meshes);
            creaseWholeSeams(findSeamEdges(group, texCoords, options, *surface, job), unseenShare * *size, *surface);
        }
        if (!surface || surface->creases.empty())
            return std::nullopt;
        Mesh creased = *group.meshes[member];
        addCreases(creased, surface->creases, std::span(surface->places.groupOf).subspan(surface->firstVertex[member]));
        return creased;
    });
}

} // namespace tessera::inline subdivision
