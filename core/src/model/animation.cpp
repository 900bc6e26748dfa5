#include "model/animation.h"

#include "model/hierarchy.h"

#include <algorithm>
#include <cassert>

namespace tessera {
namespace {

glm::dquat unitQuaternion(const double* xyzw)
{
    return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

void animate(Node& node, const Channel& channel, double seconds)
{
    const std::vector<double> value = sampleChannel(channel, seconds);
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

} // namespace

/// Follows the glTF specification's appendix on interpolation.
std::vector<double> models::sampleChannel(const Channel& channel, double seconds)
{
    const bool cubic = channel.interpolation == Channel::Interpolation::CubicSpline;
    const std::size_t width = valuesPerKey(channel);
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

Pose models::samplePose(const Model& model, const Clip* clip, double seconds)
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

Pose models::bindPose(const Model& model)
{
    const std::vector<std::size_t> order = parentsFirst(model.nodes);
    Pose pose = samplePose(model);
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

void models::appendKey(std::span<Channel, 3> channels, float time, const glm::vec3& translation, glm::quat rotation,
                       const glm::vec3& scale)
{
    std::vector<float>& turns = channels[1].values;
    if (!turns.empty() &&
        glm::dot(glm::quat(turns.end()[-1], turns.end()[-4], turns.end()[-3], turns.end()[-2]), rotation) < 0)
        rotation = -rotation;
    channels[0].values.insert(channels[0].values.end(), {translation.x, translation.y, translation.z});
    turns.insert(turns.end(), {rotation.x, rotation.y, rotation.z, rotation.w});
    channels[2].values.insert(channels[2].values.end(), {scale.x, scale.y, scale.z});
    for (Channel& channel : channels)
        channel.times.push_back(time);
}

double duration(const Clip& clip)
{
    float last = 0;
    for (const Channel& channel : clip.channels)
        last = std::max(last, channel.times.empty() ? 0 : channel.times.back());
    return last;
}

std::vector<double> models::momentsOf(const Clip& clip)
{
    constexpr int fewest = 12;
    const std::vector<double> keys = keyTimes(clip);
    std::vector<double> moments;
    for (std::size_t key = 0; key < keys.size(); ++key) {
        const double gap = key + 1 < keys.size() ? keys[key + 1] - keys[key] : 0;
        const int steps = gap > 0 ? std::max(1, int(fewest * gap / (keys.back() - keys[0]))) : 1;
        for (int step = 0; step < steps; ++step)
            moments.push_back(keys[key] + gap * step / steps);
    }
    return moments;
}

std::vector<double> models::keyTimes(const Clip& clip)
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

std::size_t models::valuesPerKey(const Channel& channel)
{
    assert(!channel.times.empty());
    return channel.values.size() / channel.times.size() /
           (channel.interpolation == Channel::Interpolation::CubicSpline ? 3 : 1);
}

} // namespace tessera
