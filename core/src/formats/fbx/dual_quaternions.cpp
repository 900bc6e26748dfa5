// Kavan, Collins, Žára and O'Sullivan, "Skinning with Dual Quaternions", 2007. Scale is blended apart, and applied
// first.

#include "base/parallel.h"
#include "formats/fbx/skin.h"
#include "mesh/vertices.h"
#include "model/animation.h"
#include "model/deformation.h"

namespace tessera::fbx {
namespace {

struct DualQuaternion {
    glm::dquat real{0, 0, 0, 0};
    glm::dquat dual{0, 0, 0, 0};
    glm::dvec3 scale{0};
};

DualQuaternion dualQuaternionOf(const glm::dmat4& matrix)
{
    Node parts;
    setLocalMatrix(parts, matrix);
    return {parts.rotation, glm::dquat(0, parts.translation) * parts.rotation / 2.0, parts.scale};
}

glm::dvec3 skinnedBy(std::span<const DualQuaternion> bones, std::span<const Influence> influences,
                     const glm::dvec3& position)
{
    DualQuaternion sum;
    for (const auto& [bone, weight] : influences) {
        const DualQuaternion& own = bones[bone];
        // Of the two signs that a rotation may have, the one that turns the short way.
        const double signedWeight = glm::dot(own.real, bones[influences[0].bone].real) < 0 ? -weight : weight;
        sum = {sum.real + own.real * signedWeight, sum.dual + own.dual * signedWeight,
               sum.scale + own.scale * double(weight)};
    }
    const glm::dquat translation = sum.dual * glm::conjugate(sum.real) * (2 / glm::dot(sum.real, sum.real));
    return glm::normalize(sum.real) * (sum.scale * position) + glm::dvec3(translation.x, translation.y, translation.z);
}

double distanceInPose(const Model& model, int node, const Skinning& skinning, const Pose& pose)
{
    const Shape& shape = model.shapes[model.nodes[node].shape];
    const Deformation deformation = deformationOf(model, {std::size_t(model.nodes[node].shape), node}, pose);
    std::vector<DualQuaternion> bones;
    std::ranges::transform(deformation.bones, std::back_inserter(bones), dualQuaternionOf);
    double furthest = 0;
    for (std::size_t part = 0; part < shape.primitives.size(); ++part) {
        const Mesh& mesh = shape.primitives[part].mesh;
        for (std::size_t vertex = 0; vertex < mesh.positions.size(); vertex += 1 + mesh.positions.size() / 20'000) {
            const glm::dvec3 position = mesh.positions[vertex];
            const glm::dvec3 linear = matrixAt(deformation, mesh, vertex) * glm::dvec4(position, 1);
            furthest =
                std::max(furthest, skinning.dualQuaternionShares[part][vertex] *
                                       glm::distance(linear, skinnedBy(bones, influencesOf(mesh, vertex), position)));
        }
    }
    return furthest;
}

} // namespace

double dualQuaternionDistance(const Model& model, int node, const Skinning& skinning, const JobControl& job)
{
    double furthest = distanceInPose(model, node, skinning, samplePose(model));
    const int steps = std::max(4, 96 / int(std::max<std::size_t>(model.clips.size(), 1)));
    for (const Clip& clip : model.clips) {
        for (int step = 0; step <= steps; ++step) {
            checkpoint(job, 1);
            furthest = std::max(furthest, distanceInPose(model, node, skinning,
                                                         samplePose(model, &clip, duration(clip) * step / steps)));
        }
    }
    return furthest;
}

} // namespace tessera::fbx
