#include "model/mesh_groups.h"

#include "model/animation.h"
#include "model/deformation.h"
#include "model/hierarchy.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cfloat>
#include <map>

namespace tessera::inline models {
namespace {

glm::dvec3 stretchOf(const glm::dmat4& matrix)
{
    glm::dvec3 stretch(glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2]));
    // Under a shear, a diagonal is stretched more than any axis. This is Gershgorin's bound on that.
    const auto lean = [&](int a, int b) {
        return std::abs(glm::dot(matrix[a], matrix[b])) / std::max(stretch[a] * stretch[b], DBL_MIN);
    };
    stretch *= glm::sqrt(1.0 + glm::dvec3(lean(0, 1) + lean(0, 2), lean(0, 1) + lean(1, 2), lean(0, 2) + lean(1, 2)));
    // A rotation stored in floats stretches a little, which must not split an edge of exactly the greatest length.
    return glm::mix(stretch, glm::dvec3(1), glm::lessThan(glm::abs(stretch - 1.0), glm::dvec3(1e-5)));
}

} // namespace

std::vector<MeshGroup> findMeshGroups(const Model& model, bool morphsApart)
{
    const Pose rest = samplePose(model);
    const std::vector<int> movers = findAnimatedAncestors(model);
    // Shapes share a group if the numbers that describe their placements are equal.
    std::vector<std::vector<double>> keys(model.shapes.size());
    std::vector<glm::dvec3> scales(model.shapes.size(), glm::dvec3(0));
    for (const Placement& placement : placements(model)) {
        const Deformation deformation = deformationOf(model, placement, rest);
        std::vector<double>& key = keys[placement.shape];
        const auto add = [&](int node, const glm::dmat4& matrix) {
            key.push_back(node);
            key.insert(key.end(), glm::value_ptr(matrix), glm::value_ptr(matrix) + 16);
            scales[placement.shape] = glm::max(scales[placement.shape], stretchOf(matrix));
        };
        if (deformation.bones.empty())
            add(placement.node < 0 ? -1 : movers[placement.node], deformation.world);
        for (std::size_t bone = 0; bone < deformation.bones.size(); ++bone)
            add(model.skins[model.nodes[placement.node].skin].joints[bone], deformation.bones[bone]);
    }

    std::vector<MeshGroup> groups;
    std::map<std::vector<double>, std::size_t> numbers;
    for (std::size_t shape = 0; shape < model.shapes.size(); ++shape) {
        const auto& primitives = model.shapes[shape].primitives;
        const bool morphs = std::ranges::any_of(primitives, [](const auto& p) { return !p.mesh.morphTargets.empty(); });
        const bool placed = !keys[shape].empty();
        if (!placed || (morphs && morphsApart))
            keys[shape] = {double(shape)};
        for (std::size_t primitive = 0; primitive < primitives.size(); ++primitive) {
            if (primitives[primitive].mesh.triangles.empty())
                continue;
            const auto [entry, isNew] = numbers.try_emplace(keys[shape], groups.size());
            MeshGroup& group = isNew ? groups.emplace_back() : groups[entry->second];
            group.members.push_back({shape, primitive});
            group.meshes.push_back(&primitives[primitive].mesh);
            group.scale = placed ? scales[shape] : glm::dvec3(1);
        }
    }
    return groups;
}

} // namespace tessera::inline models
