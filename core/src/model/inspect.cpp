#include <tessera/inspect.h>

#include "base/parallel.h"
#include "mesh/weld.h"
#include "model/counts.h"
#include "model/mesh_groups.h"
#include "model/validation.h"

#include <algorithm>

namespace tessera {
namespace {

EdgeFaults findFaultsOfMember(const MeshGroup& group, const WeldedSurface& surface, std::size_t member)
{
    EdgeFaults faults{group.members[member].shape, group.members[member].primitive};
    const std::span<const glm::uvec3> triangles = group.meshes[member]->triangles;
    for (std::size_t side = 0; side < 3 * triangles.size(); ++side) {
        const std::size_t weldedSide = 3 * surface.firstFace[member] + side;
        const EdgeUse& use = surface.uses[surface.edges.groupOf[weldedSide]];
        if (use.count != 0 && use.count != 2 && use.halfEdges[0] == weldedSide)
            (use.count == 1 ? faults.open : faults.nonManifold)
                .push_back({startOf(triangles, side), endOf(triangles, side)});
    }
    return faults;
}

/// Of the lengths of the sides of some triangles.
double largestSquare(const Mesh& mesh, std::size_t begin, std::size_t end, const glm::dvec3& scale)
{
    glm::dvec3 largest(0);
    for (const glm::uvec3& corners : std::span(mesh.triangles).subspan(begin, end - begin)) {
        const glm::dvec3 a = mesh.positions[corners.x];
        const glm::dvec3 b = mesh.positions[corners.y];
        const glm::dvec3 c = mesh.positions[corners.z];
        const auto squared = [&](const glm::dvec3& side) { return glm::dot(side * scale, side * scale); };
        largest = {std::max(largest.x, squared(b - a)), std::max(largest.y, squared(c - b)),
                   std::max(largest.z, squared(a - c))};
    }
    return std::max({largest.x, largest.y, largest.z});
}

} // namespace

ModelSummary summarize(const Model& model)
{
    validate(model, Validation::Structure);
    const MeshCounts counts = countMeshes(model);
    ModelSummary summary{counts.triangles, counts.vertices, jointNodes(model), 0, mostInfluences(model)};
    for (const Shape& shape : model.shapes)
        summary.morphTargets += morphTargetCount(shape);
    return summary;
}

double longestEdge(const Model& model)
{
    validate(model, Validation::Geometry);
    double longest = 0;
    for (const MeshGroup& group : findMeshGroups(model)) {
        for (const Mesh* mesh : group.meshes) {
            constexpr std::size_t grain = 65536;
            std::vector<double> squares(chunkCount(mesh->triangles.size(), grain));
            parallelFor(mesh->triangles.size(), grain, {}, [&](std::size_t begin, std::size_t end) {
                squares[begin / grain] = largestSquare(*mesh, begin, end, group.scale);
            });
            longest = std::max(longest, std::sqrt(std::ranges::max(squares)));
        }
    }
    return longest;
}

std::vector<EdgeFaults> findEdgeFaults(const Model& model, const JobControl& job)
{
    validate(model, Validation::Geometry);
    const std::vector<MeshGroup> groups = findMeshGroups(model);
    std::vector<EdgeFaults> found;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        checkpoint(job, double(index) / double(groups.size()));
        const WeldedSurface surface(groups[index].meshes);
        for (std::size_t member = 0; member < groups[index].members.size(); ++member) {
            EdgeFaults faults = findFaultsOfMember(groups[index], surface, member);
            if (!faults.open.empty() || !faults.nonManifold.empty())
                found.push_back(std::move(faults));
        }
    }
    return found;
}

} // namespace tessera
