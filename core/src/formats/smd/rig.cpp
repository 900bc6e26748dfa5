#include "formats/smd/rig.h"

#include "formats/output.h"
#include "mesh/summary.h"

#include <algorithm>
#include <set>

namespace tessera::smd {
namespace {

/// Without its scale, shear and mirroring.
glm::dmat4 rigid(const glm::dmat4& matrix)
{
    const glm::dvec3 across = glm::cross(glm::dvec3(matrix[0]), glm::dvec3(matrix[1]));
    glm::dmat4 result(1);
    if (const double area = glm::length(across); area > 0 && std::isfinite(area)) {
        const glm::dvec3 x = glm::normalize(glm::dvec3(matrix[0]));
        result = glm::dmat3(x, glm::cross(across / area, x), across / area);
    }
    result[3] = matrix[3];
    return result;
}

std::string uniqueName(const std::string& wanted, std::set<std::string>& taken)
{
    std::string name = singleLine(wanted);
    std::ranges::replace(name, '"', '\'');
    name = name.empty() ? fmt::format("bone{}", taken.size()) : name;
    while (!taken.insert(lowerCase(name)).second)
        name += fmt::format("_{}", taken.size());
    return name;
}

} // namespace

Rig::Rig(const Model& model) : m_model(model), m_boneOf(model.nodes.size(), -1)
{
    const std::vector<std::size_t> order = parentsFirst(model.nodes);
    bind = bindPose(model);
    std::vector<bool> isBone(model.nodes.size());
    for (const int joint : jointNodes(model))
        isBone[joint] = true;
    const std::vector<int> movers = findAnimatedAncestors(model);
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        if (model.nodes[node].shape >= 0 && model.nodes[node].skin < 0 && movers[node] >= 0)
            isBone[movers[node]] = true;
    }

    std::set<std::string> names;
    for (const std::size_t node : order) {
        const int parent = model.nodes[node].parent < 0 ? -1 : m_boneOf[model.nodes[node].parent];
        m_boneOf[node] = isBone[node] ? int(bones.size()) : parent;
        if (isBone[node]) {
            bones.push_back({uniqueName(model.nodes[node].name, names), parent});
            m_nodeOf.push_back(int(node));
        }
    }
    const auto followsNothing = [&](const Placement& placement) {
        return placement.node < 0 || (model.nodes[placement.node].skin < 0 && m_boneOf[placement.node] < 0);
    };
    if (bones.empty() || std::ranges::any_of(placements(model), followsNothing)) {
        bones.push_back({uniqueName("root", names)});
        m_nodeOf.push_back(-1);
    }
}

std::vector<BonePose> Rig::poses(const Pose& pose) const
{
    std::vector<glm::dmat4> world;
    std::vector<BonePose> result;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        world.push_back(m_nodeOf[bone] < 0 ? glm::dmat4(1)
                                           : glm::transpose(zUpToYUp) * rigid(pose.world[m_nodeOf[bone]]));
        const int parent = bones[bone].parent;
        result.push_back(BonePose::fromMatrix(parent < 0 ? world[bone] : glm::inverse(world[parent]) * world[bone]));
    }
    return result;
}

bool Rig::isRescaled(const Pose& pose) const
{
    return std::ranges::any_of(m_nodeOf, [&](int node) {
        for (int axis = 0; node >= 0 && axis < 3; ++axis) {
            if (std::abs(glm::length(pose.world[node][axis]) / glm::length(bind.world[node][axis]) - 1) > 1e-3)
                return true;
        }
        return false;
    });
}

std::vector<int> Rig::bonesOf(int node) const
{
    if (node < 0 || m_model.nodes[node].skin < 0)
        return {node < 0 || m_boneOf[node] < 0 ? int(bones.size()) - 1 : m_boneOf[node]};
    std::vector<int> result;
    for (const int joint : m_model.skins[m_model.nodes[node].skin].joints)
        result.push_back(m_boneOf[joint]);
    return result;
}

} // namespace tessera::smd
