#include "model/key_reduction.h"

#include "model/animation.h"

#include <algorithm>

namespace tessera::inline models {
namespace {

/// How far a key's values are from the blend of two others'.
double distanceFromBlend(Channel::Property property, std::span<const float> key, const float* from, const float* to,
                         double along)
{
    if (property == Channel::Property::Rotation) {
        const auto rotationAt = [](const float* xyzw) { return glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]); };
        const glm::dquat blend = glm::slerp(rotationAt(from), rotationAt(to), along);
        const glm::dquat own = rotationAt(key.data());
        return 2 * std::min(glm::length(blend - own), glm::length(blend + own));
    }
    double worst = 0;
    double squared = 0;
    for (std::size_t k = 0; k < key.size(); ++k) {
        const double off = std::abs(from[k] + along * (double(to[k]) - from[k]) - key[k]);
        squared += off * off;
        worst = std::max(worst, property == Channel::Property::Scale ? off / std::max(std::abs(key[k]), 1e-3F) : off);
    }
    return property == Channel::Property::Translation ? std::sqrt(squared) : worst;
}

} // namespace

// Ramer, Douglas and Peucker's method, on runs that are short enough for its worst case not to matter.
Channel withFewerKeys(const Channel& channel, double tolerance)
{
    constexpr std::size_t longestRun = 1024;
    const std::size_t width = valuesPerKey(channel);
    const std::vector<float>& times = channel.times;
    const auto valuesAt = [&](std::size_t key) { return std::span(channel.values).subspan(key * width, width); };
    Channel fewer{channel.node, channel.property};
    const auto keep = [&](std::size_t key) {
        fewer.times.push_back(times[key]);
        std::ranges::copy(valuesAt(key), std::back_inserter(fewer.values));
    };
    keep(0);
    std::vector<std::size_t> ends;
    for (std::size_t from = 0; from + 1 < times.size();) {
        if (ends.empty())
            ends.push_back(std::min(from + longestRun, times.size() - 1));
        const std::size_t to = ends.back();
        double worst = tolerance;
        for (std::size_t key = from + 1; key < to; ++key) {
            const double along = (double(times[key]) - times[from]) / (double(times[to]) - times[from]);
            if (const double off = distanceFromBlend(channel.property, valuesAt(key), valuesAt(from).data(),
                                                     valuesAt(to).data(), along);
                off > worst) {
                ends.resize(ends.size() + (ends.back() == to ? 1 : 0));
                ends.back() = key;
                worst = off;
            }
        }
        if (ends.back() != to)
            continue;
        keep(from = to);
        ends.pop_back();
    }
    return fewer;
}

bool holdsRestPose(const Channel& channel, const Node& node, double tolerance)
{
    const glm::vec4 rest =
        channel.property == Channel::Property::Rotation
            ? glm::vec4(node.rotation.x, node.rotation.y, node.rotation.z, node.rotation.w)
            : glm::vec4(channel.property == Channel::Property::Scale ? node.scale : node.translation, 0);
    const std::size_t width = valuesPerKey(channel);
    for (std::size_t first = 0; first < channel.values.size(); first += width) {
        if (distanceFromBlend(channel.property, std::span(channel.values).subspan(first, width), &rest.x, &rest.x, 0) >
            tolerance)
            return false;
    }
    return true;
}

} // namespace tessera::inline models
