#include "measure/placed_surface.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "mesh/vertices.h"
#include "mesh/weld.h"
#include "model/animation.h"
#include "model/deformation.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cfloat>
#include <map>

namespace tessera::inline measuring {
namespace {

void placeVertices(const Mesh& mesh, const Deformation& deformation, glm::vec3* placed, const JobControl& job)
{
    std::vector<std::size_t> targets;
    for (std::size_t target = 0; target < deformation.morphWeights.size(); ++target) {
        if (deformation.morphWeights[target] != 0)
            targets.push_back(target);
    }
    const bool isSkinned = mesh.influencesPerVertex > 0 && !deformation.bones.empty();
    parallelForEach(mesh.positions.size(), job, [&](std::size_t vertex) {
        glm::dvec4 own(mesh.positions[vertex], 1);
        for (const std::size_t target : targets)
            own += glm::dvec4(morphOffset(mesh, target, vertex) * deformation.morphWeights[target], 0);
        glm::dvec4 moved = isSkinned ? glm::dvec4(0) : deformation.world * own;
        for (const Influence& influence : isSkinned ? influencesOf(mesh, vertex) : std::span<const Influence>())
            moved += deformation.bones[influence.bone] * own * double(influence.weight);
        if (!(std::abs(moved.x) + std::abs(moved.y) + std::abs(moved.z) < FLT_MAX))
            throw LimitError("The posed model passes the range of 32-bit numbers. Scale it down.");
        placed[vertex] = moved;
    });
}

} // namespace

PlacedSurface::PlacedSurface(const Model& placed, std::span<const Placement> appearances, const glm::dvec3& from,
                             const JobControl& job)
    : model(placed), origin(from)
{
    std::size_t triangleCount = 0;
    for (const Placement& placement : appearances) {
        const std::vector<Primitive>& primitives = model.shapes[placement.shape].primitives;
        for (std::size_t primitive = 0; primitive < primitives.size(); ++primitive) {
            const Mesh& mesh = primitives[primitive].mesh;
            if (mesh.triangles.empty())
                continue;
            members.push_back({placement, primitive, &mesh, std::uint32_t(m_vertices), std::uint32_t(triangleCount)});
            m_vertices += mesh.positions.size();
            triangleCount += mesh.triangles.size();
        }
    }
    requireTriangles(double(std::max(triangleCount, m_vertices / 3)), addressableTriangles, "Measuring this model");
    triangles.resize(triangleCount);
    for (const Member& member : members) {
        parallelForEach(member.mesh->triangles.size(), withoutProgress(job), [&](std::size_t triangle) {
            triangles[member.firstTriangle + triangle] = member.mesh->triangles[triangle] + member.firstVertex;
        });
    }
    positions = positionsIn(samplePose(model), job);
}

Buffer<glm::vec3> PlacedSurface::positionsIn(const Pose& pose, const JobControl& job) const
{
    Buffer<glm::vec3> placed(m_vertices);
    const glm::dmat4 shift = glm::translate(glm::dmat4(1), -origin);
    for (const Member& member : members)
        placeVertices(*member.mesh, transformed(deformationOf(model, member.placement, pose), shift),
                      &placed[member.firstVertex], withoutProgress(job));
    return placed;
}

std::vector<Placement> largestOfEachShape(const Model& model, std::span<const Placement> appearances)
{
    const Pose rest = samplePose(model);
    std::map<std::size_t, std::pair<double, Placement>> largest;
    for (const Placement& placement : appearances) {
        const Deformation deformation = deformationOf(model, placement, rest);
        const glm::dmat3 matrix(deformation.bones.empty() ? deformation.world : deformation.bones[0]);
        const double scale = glm::length(matrix[0]) + glm::length(matrix[1]) + glm::length(matrix[2]);
        if (auto& best = largest.try_emplace(placement.shape, scale, placement).first->second;
            scale > 1.001 * best.first)
            best = {scale, placement};
    }
    std::vector<Placement> chosen;
    chosen.reserve(largest.size());
    for (const auto& [shape, best] : largest)
        chosen.push_back(best.second);
    return chosen;
}

glm::dvec3 originNear(const Model& model)
{
    for (const Placement& placement : shownPlacements(model)) {
        for (const Primitive& primitive : model.shapes[placement.shape].primitives) {
            if (!primitive.mesh.triangles.empty())
                return matrixAt(deformationOf(model, placement, samplePose(model)), primitive.mesh, 0)[3];
        }
    }
    return glm::dvec3(0);
}

double roundingOf(std::span<const glm::vec3> positions)
{
    glm::vec3 furthest(0);
    for (const glm::vec3& position : positions)
        furthest = glm::max(furthest, glm::abs(position));
    return FLT_EPSILON * glm::length(glm::dvec3(furthest));
}

} // namespace tessera::inline measuring
