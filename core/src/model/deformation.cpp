#include "model/deformation.h"

#include "base/attribute_view.h"
#include "base/buffers.h"
#include "base/parallel.h"
#include "mesh/faces.h"
#include "mesh/mesh_faults.h"
#include "mesh/vertices.h"

#include <tessera/error.h>
#include <tessera/pose.h>

#include <algorithm>
#include <cassert>

namespace tessera {
namespace {

void addScaled(std::span<float> values, std::size_t width, const Attribute& delta, float weight)
{
    for (std::size_t vertex = 0; vertex < values.size() / width; ++vertex) {
        for (std::size_t k = 0; k < std::min(width, delta.components); ++k)
            values[vertex * width + k] += weight * delta.values[vertex * delta.components + k];
    }
}

void morph(Mesh& mesh, const MorphTarget& target, float weight)
{
    for (const Attribute& delta : target.deltas) {
        if (delta.name == attribute::position)
            addScaled({reinterpret_cast<float*>(mesh.positions.data()), 3 * mesh.positions.size()}, 3, delta, weight);
        else if (Attribute* base = mesh.find(delta.name))
            addScaled(base->values, base->components, delta, weight);
    }
}

void turnDirections(const glm::dmat3& linear, double handedness, glm::vec3& normal, glm::vec4* tangent)
{
    const glm::dmat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                               glm::cross(linear[0], linear[1]));
    normal = unitOr(cofactors * glm::dvec3(normal) * handedness, normal);
    if (tangent)
        *tangent = {unitOr(linear * glm::dvec3(*tangent), *tangent), tangent->w * handedness};
}

} // namespace

Deformation models::deformationOf(const Model& model, const Placement& placement, const Pose& pose)
{
    assert(pose.world.size() == model.nodes.size() && pose.morphWeights.size() == model.nodes.size());
    if (placement.node < 0)
        return {};
    Deformation deformation{.world = pose.world[placement.node], .morphWeights = pose.morphWeights[placement.node]};
    if (placement.instance >= 0)
        deformation.world *= instanceMatrix(model, placement);
    if (const int index = model.nodes[placement.node].skin; index >= 0) {
        const Skin& skin = model.skins[index];
        for (std::size_t bone = 0; bone < skin.joints.size(); ++bone)
            deformation.bones.push_back(pose.world[skin.joints[bone]] * skin.inverseBindMatrices[bone]);
    }
    return deformation;
}

Deformation models::transformed(Deformation deformation, const glm::dmat4& matrix)
{
    deformation.world = matrix * deformation.world;
    for (glm::dmat4& bone : deformation.bones)
        bone = matrix * bone;
    return deformation;
}

glm::dmat4 models::matrixAt(const Deformation& deformation, const Mesh& mesh, std::size_t vertex)
{
    if (mesh.influencesPerVertex == 0 || deformation.bones.empty())
        return deformation.world;
    glm::dmat4 matrix(0);
    for (const Influence& influence : influencesOf(mesh, vertex))
        matrix += deformation.bones[influence.bone] * double(influence.weight);
    return matrix;
}

bool models::leavesInPlace(const Deformation& deformation, const Mesh& mesh)
{
    const auto isIdentity = [](const glm::dmat4& matrix) {
        const glm::dmat4 off = matrix - glm::dmat4(1);
        return glm::length(off[0]) + glm::length(off[1]) + glm::length(off[2]) + glm::length(off[3]) < 1e-9;
    };
    const bool skinned = mesh.influencesPerVertex > 0 && !deformation.bones.empty();
    return std::ranges::all_of(deformation.morphWeights, [](float weight) { return weight == 0; }) &&
           (skinned ? std::ranges::all_of(deformation.bones, isIdentity) : isIdentity(deformation.world));
}

Mesh deformed(const Mesh& mesh, const Deformation& deformation)
{
    validate(mesh);
    if (!deformation.bones.empty() && bonesNeeded(mesh) > deformation.bones.size())
        throw OptionError("The mesh follows a bone that the deformation does not have.");
    Mesh result = placedMesh(mesh, deformation, Placing::Attributes, {.threads = 1});
    result.influences = mesh.influences;
    result.influencesPerVertex = mesh.influencesPerVertex;
    return result;
}

Mesh models::placedMesh(const Mesh& mesh, const Deformation& deformation, Placing wanted, const JobControl& job)
{
    Mesh result{copyOf(mesh.positions, job), copyOf(mesh.triangles, job)};
    if (wanted == Placing::Attributes)
        result.attributes = copyOf(mesh.attributes, job);
    for (std::size_t target = 0; target < std::min(mesh.morphTargets.size(), deformation.morphWeights.size());
         ++target) {
        if (deformation.morphWeights[target] != 0)
            morph(result, mesh.morphTargets[target], deformation.morphWeights[target]);
    }

    Attribute* normals = result.find(attribute::normal);
    Attribute* tangents = result.find(attribute::tangent);
    Buffer<std::uint8_t> isMirrored(result.positions.size());
    parallelForEach(result.positions.size(), job, [&](std::size_t vertex) {
        const glm::dmat4 matrix = matrixAt(deformation, mesh, vertex);
        result.positions[vertex] = matrix * glm::dvec4(result.positions[vertex], 1);
        const glm::dmat3 linear(matrix);
        isMirrored[vertex] = glm::determinant(linear) < 0 ? 1 : 0;
        if (normals)
            turnDirections(linear, isMirrored[vertex] != 0 ? -1 : 1, editAs<glm::vec3>(*normals)[vertex],
                           tangents ? &editAs<glm::vec4>(*tangents)[vertex] : nullptr);
    });
    copyFaceMarks(mesh, result);
    const bool anyIsMirrored = std::ranges::count(isMirrored, 1) > 0;
    for (std::size_t index = 0; anyIsMirrored && index < result.triangles.size(); ++index) {
        const glm::uvec3 triangle = result.triangles[index];
        if ((isMirrored[triangle.x] & isMirrored[triangle.y] & isMirrored[triangle.z]) != 0)
            flipTriangle(result, index);
    }
    return result;
}

} // namespace tessera
