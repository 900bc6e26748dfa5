#include "subdivide/smoothing/seam_creases.h"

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

/// Adds them to the surface's creases. `unseen` is how far a seam may slide.
void findSeamCreases(const MeshGroup& group, std::span<const std::span<const glm::vec2>> texCoords,
                     const SubdivideOptions& options, double unseen, WeldedSurface& surface, const JobControl& job)
{
    constexpr double sharpest = 4;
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
        // Each level for which it stays sharp halves that.
        if (slide > unseen)
            surface.creases.raise(ends, float(std::min(std::log2(slide / unseen), sharpest)));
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
            findSeamCreases(group, texCoords, options, unseenShare * *size, surface.emplace(group.meshes), job);
        }
        if (!surface || surface->creases.empty())
            return std::nullopt;
        Mesh creased = *group.meshes[member];
        addCreases(creased, surface->creases, std::span(surface->places.groupOf).subspan(surface->firstVertex[member]));
        return creased;
    });
}

} // namespace tessera::inline subdivision
