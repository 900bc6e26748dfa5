#include "skin/pose.h"

#include "mesh/attribute_view.h"
#include "mesh/vertices.h"

#include <algorithm>

namespace tessera {
namespace {

glm::dquat unitQuaternion(const double* xyzw)
{
    return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

/// Follows the glTF specification's appendix on interpolation.
std::vector<double> sample(const Channel& channel, double seconds)
{
    const bool cubic = channel.interpolation == Channel::Interpolation::CubicSpline;
    const std::size_t width = channel.values.size() / channel.times.size() / (cubic ? 3 : 1);
    // A cubic key is its in-tangent, its value and its out-tangent.
    const auto part = [&](std::size_t key, std::size_t which) {
        const auto first = channel.values.begin() + std::ptrdiff_t((cubic ? 3 * key + which : key) * width);
        return std::vector<double>(first, first + std::ptrdiff_t(width));
    };
    // Times are floats, so a moment meant to be on a key may fall a hair short of it.
    const auto next = std::size_t(std::ranges::upper_bound(channel.times, float(seconds)) - channel.times.begin());
    if (next == 0 || next == channel.times.size() || channel.interpolation == Channel::Interpolation::Step)
        return part(std::max<std::size_t>(next, 1) - 1, 1);

    const double span = double(channel.times[next]) - channel.times[next - 1];
    const double t = std::clamp((seconds - channel.times[next - 1]) / span, 0.0, 1.0);
    std::vector<double> value = part(next - 1, 1);
    const std::vector<double> target = part(next, 1);
    if (cubic) {
        const std::vector<double> leaving = part(next - 1, 2);
        const std::vector<double> arriving = part(next, 0);
        for (std::size_t k = 0; k < width; ++k) {
            value[k] = std::lerp(value[k], target[k], t * t * (3 - 2 * t)) +
                       span * t * (1 - t) * ((1 - t) * leaving[k] - t * arriving[k]);
        }
    } else if (channel.property == Channel::Property::Rotation) {
        const glm::dquat turned = glm::slerp(unitQuaternion(value.data()), unitQuaternion(target.data()), t);
        value = {turned.x, turned.y, turned.z, turned.w};
    } else {
        for (std::size_t k = 0; k < width; ++k)
            value[k] = std::lerp(value[k], target[k], t);
    }
    return value;
}

void animate(Node& node, const Channel& channel, double seconds)
{
    const std::vector<double> value = sample(channel, seconds);
    switch (channel.property) {
    case Channel::Property::Translation:
        node.translation = {value[0], value[1], value[2]};
        break;
    case Channel::Property::Rotation:
        node.rotation = unitQuaternion(value.data());
        break;
    case Channel::Property::Scale:
        node.scale = {value[0], value[1], value[2]};
        break;
    case Channel::Property::MorphWeights:
        node.morphWeights.assign(value.begin(), value.end());
        break;
    }
}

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

} // namespace

std::vector<std::size_t> parentsFirst(std::span<const Node> nodes)
{
    std::vector<std::vector<std::size_t>> children(nodes.size());
    std::vector<std::size_t> order;
    for (std::size_t node = 0; node < nodes.size(); ++node)
        (nodes[node].parent < 0 ? order : children[nodes[node].parent]).push_back(node);
    for (std::size_t index = 0; index < order.size(); ++index) {
        const std::vector<std::size_t>& next = children[order[index]];
        order.insert(order.end(), next.begin(), next.end());
    }
    return order;
}

glm::dmat4 localMatrix(const Node& node)
{
    if (node.matrix)
        return *node.matrix;
    const glm::dmat4 turn = glm::mat4_cast(node.rotation);
    return {turn[0] * node.scale.x, turn[1] * node.scale.y, turn[2] * node.scale.z, glm::dvec4(node.translation, 1)};
}

std::vector<int> findAnimatedAncestors(const Model& model)
{
    std::vector<int> movers(model.nodes.size(), -1);
    for (const Clip& clip : model.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.property != Channel::Property::MorphWeights)
                movers[channel.node] = channel.node;
        }
    }
    for (const std::size_t node : parentsFirst(model.nodes)) {
        if (movers[node] < 0 && model.nodes[node].parent >= 0)
            movers[node] = movers[model.nodes[node].parent];
    }
    return movers;
}

std::optional<std::size_t> findCycle(std::span<const Node> nodes)
{
    std::vector<bool> rooted(nodes.size());
    for (const std::size_t node : parentsFirst(nodes))
        rooted[node] = true;
    auto node = std::size_t(std::find(rooted.begin(), rooted.end(), false) - rooted.begin());
    if (node == nodes.size())
        return std::nullopt;
    for (std::size_t step = 0; step < nodes.size(); ++step)
        node = std::size_t(nodes[node].parent);
    return node;
}

Pose poseAt(const Model& model, const Clip* clip, double seconds)
{
    std::vector<Node> nodes = model.nodes;
    if (clip) {
        for (const Channel& channel : clip->channels)
            animate(nodes[channel.node], channel, seconds);
    }
    Pose pose{std::vector<glm::dmat4>(nodes.size()), std::vector<std::vector<float>>(nodes.size())};
    for (const std::size_t index : parentsFirst(nodes)) {
        Node& node = nodes[index];
        pose.world[index] = node.parent < 0 ? localMatrix(node) : pose.world[node.parent] * localMatrix(node);
        pose.morphWeights[index] = std::move(node.morphWeights);
    }
    return pose;
}

Pose bindPose(const Model& model)
{
    const std::vector<std::size_t> order = parentsFirst(model.nodes);
    Pose pose = poseAt(model);
    std::vector<std::optional<glm::dmat4>> bound(model.nodes.size());
    for (const Skin& skin : model.skins) {
        const auto top = std::ranges::find_first_of(order, skin.joints, {}, [](std::size_t node) { return int(node); });
        if (top == order.end())
            continue;
        const glm::dmat4 upright =
            pose.world[*top] *
            skin.inverseBindMatrices[std::size_t(std::ranges::find(skin.joints, int(*top)) - skin.joints.begin())];
        for (std::size_t bone = 0; bone < skin.joints.size(); ++bone) {
            if (!bound[skin.joints[bone]] && std::abs(glm::determinant(skin.inverseBindMatrices[bone])) > 1e-30)
                bound[skin.joints[bone]] = upright * glm::inverse(skin.inverseBindMatrices[bone]);
        }
    }
    for (const std::size_t index : order) {
        const Node& node = model.nodes[index];
        pose.world[index] =
            bound[index].value_or(node.parent < 0 ? localMatrix(node) : pose.world[node.parent] * localMatrix(node));
    }
    return pose;
}

double duration(const Clip& clip)
{
    float last = 0;
    for (const Channel& channel : clip.channels)
        last = std::max(last, channel.times.back());
    return last;
}

std::vector<double> keyTimes(const Clip& clip)
{
    std::vector<double> times;
    const std::vector<float>* previous = nullptr;
    for (const Channel& channel : clip.channels) {
        if (!previous || *previous != channel.times)
            times.insert(times.end(), channel.times.begin(), channel.times.end());
        previous = &channel.times;
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

std::vector<Placement> placements(const Model& model)
{
    std::vector<Placement> found;
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        if (model.nodes[node].shape >= 0)
            found.push_back({std::size_t(model.nodes[node].shape), int(node)});
    }
    if (found.empty()) {
        for (std::size_t shape = 0; shape < model.shapes.size(); ++shape)
            found.push_back({shape});
    }
    return found;
}

Deformation deformationOf(const Model& model, const Placement& placement, const Pose& pose)
{
    if (placement.node < 0)
        return {};
    Deformation deformation{.world = pose.world[placement.node], .morphWeights = pose.morphWeights[placement.node]};
    if (const int index = model.nodes[placement.node].skin; index >= 0) {
        const Skin& skin = model.skins[index];
        for (std::size_t bone = 0; bone < skin.joints.size(); ++bone)
            deformation.bones.push_back(pose.world[skin.joints[bone]] * skin.inverseBindMatrices[bone]);
    }
    return deformation;
}

bool leavesInPlace(const Deformation& deformation, const Mesh& mesh)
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
    Mesh result{mesh.positions, mesh.triangles, mesh.attributes, {}, mesh.influences, mesh.influencesPerVertex};
    for (std::size_t target = 0; target < std::min(mesh.morphTargets.size(), deformation.morphWeights.size());
         ++target) {
        if (deformation.morphWeights[target] != 0)
            morph(result, mesh.morphTargets[target], deformation.morphWeights[target]);
    }

    const bool skinned = mesh.influencesPerVertex > 0 && !deformation.bones.empty();
    Attribute* normals = result.find(attribute::normal);
    Attribute* tangents = result.find(attribute::tangent);
    for (std::size_t vertex = 0; vertex < result.positions.size(); ++vertex) {
        glm::dmat4 matrix = skinned ? glm::dmat4(0) : deformation.world;
        for (const Influence& influence : skinned ? influencesOf(mesh, vertex) : std::span<const Influence>())
            matrix += deformation.bones[influence.bone] * double(influence.weight);
        result.positions[vertex] = matrix * glm::dvec4(result.positions[vertex], 1);
        if (!normals)
            continue;
        const glm::dmat3 linear(matrix);
        const double handedness = glm::determinant(linear) < 0 ? -1 : 1;
        const glm::dmat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                                   glm::cross(linear[0], linear[1]));
        glm::vec3& normal = editAs<glm::vec3>(*normals)[vertex];
        normal = unitOr(cofactors * glm::dvec3(normal) * handedness, normal);
        if (tangents) {
            glm::vec4& tangent = editAs<glm::vec4>(*tangents)[vertex];
            tangent = {unitOr(linear * glm::dvec3(tangent), tangent), tangent.w * handedness};
        }
    }
    if (!skinned && glm::determinant(deformation.world) < 0) {
        for (glm::uvec3& triangle : result.triangles)
            std::swap(triangle.y, triangle.z);
    }
    return result;
}

} // namespace tessera
