#include "subdivide/borders.h"

#include "base/attribute_view.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"
#include "model/animation.h"
#include "model/deformation.h"
#include "model/hierarchy.h"

#include <tessera/pose.h>

#include <algorithm>
#include <cfloat>
#include <map>

namespace tessera {
namespace {

/// One end of an open edge, in the world.
struct BorderEnd {
    std::size_t group;
    glm::vec3 local;
    glm::dvec3 position;
    /// 0 if the mesh has none.
    glm::vec3 normal;
};

/// The two ends of each open edge follow each other.
std::vector<BorderEnd> findEnds(const Model& model, std::span<const MeshGroup> groups)
{
    const Pose rest = samplePose(model);
    std::map<std::size_t, Placement> firstPlacements;
    for (const Placement& placement : placements(model))
        firstPlacements.emplace(placement.shape, placement);
    std::vector<BorderEnd> ends;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const WeldedSurface surface(groups[group].meshes);
        for (std::size_t member = 0; member < groups[group].meshes.size(); ++member) {
            const auto placement = firstPlacements.find(groups[group].members[member].shape);
            if (placement == firstPlacements.end())
                continue;
            const Mesh& mesh = *groups[group].meshes[member];
            Buffer<std::uint32_t> vertices;
            for (std::size_t side = 0; side < 3 * mesh.triangles.size(); ++side) {
                if (surface.uses[surface.edges.groupOf[3 * surface.firstFace[member] + side]].count == 1 &&
                    !isCollapsed(mesh.triangles[side / 3])) {
                    vertices.push_back(startOf(mesh.triangles, side));
                    vertices.push_back(endOf(mesh.triangles, side));
                }
            }
            Deformation deformation = deformationOf(model, placement->second, rest);
            deformation.morphWeights.clear();
            const Mesh placed = deformed(gatherVertices(mesh, vertices), deformation);
            const auto normals = viewAs<glm::vec3>(placed.find(attribute::normal));
            for (std::size_t k = 0; k < vertices.size(); ++k)
                ends.push_back({group, mesh.positions[vertices[k]], placed.positions[k],
                                normals.empty() ? glm::vec3(0) : normals[k]});
        }
    }
    return ends;
}

/// For each end, the first one that is in the same place but for rounding.
std::vector<std::size_t> findSpots(std::span<const BorderEnd> ends)
{
    double largest = DBL_MIN;
    for (const BorderEnd& end : ends)
        largest = std::max(largest, glm::length(end.position));
    std::map<std::array<double, 3>, std::size_t> cells;
    std::vector<std::size_t> spots(ends.size());
    for (std::size_t end = 0; end < ends.size(); ++end) {
        const glm::dvec3 place = ends[end].position / largest * 1e5;
        const auto cellAt = [&](const glm::dvec3& shift) {
            const glm::dvec3 cell = glm::floor(glm::mix(place + shift, glm::dvec3(0), glm::isnan(place)));
            return std::array{cell.x, cell.y, cell.z};
        };
        spots[end] = end;
        for (int corner = 0; corner < 8; ++corner) {
            if (const auto near = cells.find(cellAt(glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2) * 0.2 - 0.1));
                near != cells.end())
                spots[end] = near->second;
        }
        cells.emplace(cellAt(glm::dvec3(0)), spots[end]);
    }
    return spots;
}

} // namespace

void pinSharedBorders(const Model& model, Scheme scheme, std::span<MeshGroup> groups)
{
    if (scheme == Scheme::Linear || groups.size() < 2)
        return;
    const std::vector<BorderEnd> ends = findEnds(model, groups);
    const std::vector<std::size_t> spots = findSpots(ends);
    // A curve leaves a place along its normal's plane, and Loop moves it towards its neighbours on the border.
    std::map<std::pair<std::size_t, std::size_t>, std::uint64_t> neighbours;
    std::vector<bool> shared(ends.size());
    for (std::size_t end = 0; end < ends.size(); ++end) {
        neighbours[{spots[end], ends[end].group}] += mixHash(1, spots[end ^ 1]);
        shared[spots[end]] = shared[spots[end]] || ends[end].group != ends[spots[end]].group;
    }
    std::vector<bool> disputed(ends.size());
    for (std::size_t end = 0; end < ends.size(); ++end) {
        const BorderEnd& first = ends[spots[end]];
        if (scheme == Scheme::Curved
                ? first.normal == glm::vec3(0) || glm::distance(ends[end].normal, first.normal) > 1e-5F
                : neighbours[{spots[end], ends[end].group}] != neighbours[{spots[end], first.group}])
            disputed[spots[end]] = shared[spots[end]];
    }
    for (std::size_t end = 0; end < ends.size(); ++end) {
        if (disputed[spots[end]])
            groups[ends[end].group].pinned.push_back(ends[end].local);
    }
}

} // namespace tessera
