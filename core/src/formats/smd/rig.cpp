#include "formats/smd/rig.h"

#include "base/text.h"
#include "formats/smd/names.h"
#include "model/animation.h"
#include "model/counts.h"
#include "model/hierarchy.h"

#include <algorithm>
#include <cassert>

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

std::string quotableName(const std::string& wanted, std::size_t bone)
{
    std::string name = singleLine(wanted);
    std::ranges::replace(name, '"', '\'');
    return name.empty() ? fmt::format("bone{}", bone) : name;
}

/// Whether it is the node that reading put above several root bones.
bool isAddedRoot(const Node& node, const SmdSource& source)
{
    const std::vector<Node>& read = source.original.nodes;
    return read.size() > source.bones.size() && node.sourceId == read[source.bones.size()].sourceId;
}

std::vector<std::size_t> inOwnOrderIfParentsComeFirst(std::span<const Node> nodes)
{
    std::vector<std::size_t> order;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (nodes[node].parent > int(node))
            return parentsFirst(nodes);
        order.push_back(node);
    }
    return order;
}

} // namespace

Rig::Rig(const Model& model, const SmdSource& source)
    : bones(source.bones), bind(samplePose(model)), m_model(model), m_boneOf(model.nodes.size(), -1)
{
    assert(model.nodes.size() >= bones.size());
    UniqueNames names;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        m_nodeOf.push_back(m_boneOf[bone] = int(bone));
        if (model.nodes[bone].name == bones[bone].name)
            names.take(bones[bone].name);
    }
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        if (model.nodes[bone].name != bones[bone].name)
            bones[bone].name = names.take(quotableName(model.nodes[bone].name, bone));
    }
}

Rig::Rig(const Model& model, std::size_t longestName) : m_model(model), m_boneOf(model.nodes.size(), -1)
{
    const auto* source = sourceAs<SmdSource>(model);
    // An SMD is read with its bind pose as the rest pose, so where they differ, the rest pose has been edited.
    bind = source ? samplePose(model) : bindPose(model);
    const std::vector<std::size_t> order =
        source ? inOwnOrderIfParentsComeFirst(model.nodes) : parentsFirst(model.nodes);
    std::vector<bool> isBone(model.nodes.size());
    for (const int joint : jointNodes(model))
        isBone[joint] = true;
    for (std::size_t node = 0; source && node < model.nodes.size(); ++node)
        isBone[node] = isBone[node] || (model.nodes[node].shape < 0 && !isAddedRoot(model.nodes[node], *source));
    const std::vector<int> ancestors = findAnimatedAncestors(model);
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        if (model.nodes[node].shape >= 0 && model.nodes[node].skin < 0 && ancestors[node] >= 0)
            isBone[ancestors[node]] = true;
    }

    UniqueNames names(longestName);
    for (const std::size_t node : order) {
        const int parent = model.nodes[node].parent < 0 ? -1 : m_boneOf[model.nodes[node].parent];
        m_boneOf[node] = isBone[node] ? int(bones.size()) : parent;
        if (isBone[node]) {
            bones.push_back({names.take(quotableName(model.nodes[node].name, bones.size())), parent});
            m_nodeOf.push_back(int(node));
        }
    }
    const auto followsNothing = [&](const Placement& placement) {
        return placement.node < 0 || (model.nodes[placement.node].skin < 0 && m_boneOf[placement.node] < 0);
    };
    if (bones.empty() || std::ranges::any_of(placements(model), followsNothing)) {
        bones.push_back({names.take("root")});
        m_nodeOf.push_back(-1);
    }
}

std::vector<BonePose> Rig::poses(const Pose& pose, std::span<const BonePose> before) const
{
    std::vector<glm::dmat4> world;
    world.reserve(bones.size());
    for (const int node : m_nodeOf)
        world.push_back(node < 0 ? glm::dmat4(1) : glm::transpose(zUpToYUp) * rigid(pose.world[node]));
    std::vector<BonePose> result;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const int parent = bones[bone].parent;
        result.push_back(BonePose::fromMatrix(parent < 0 ? world[bone] : glm::inverse(world[parent]) * world[bone],
                                              before.empty() ? glm::vec3(0) : before[bone].angles));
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

void Rig::warnOfNewNames(Output& output) const
{
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const std::string wanted = m_nodeOf[bone] < 0 ? "" : m_model.nodes[m_nodeOf[bone]].name;
        if (!wanted.empty() && singleLine(wanted) != bones[bone].name)
            output.warn(fmt::format("the bone {} is now {}, as the compiler would cut, merge or reject its name.",
                                    singleLine(wanted), bones[bone].name));
    }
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
