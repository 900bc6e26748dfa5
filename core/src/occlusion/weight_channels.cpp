// glTF has one channel for all the weights of a node, so the new ones join the keys of its own.

#include "occlusion/weight_channels.h"

#include "model/animation.h"

#include <algorithm>

namespace tessera::inline occlusion {
namespace {

using Weights = std::vector<double>;

/// A step becomes a ramp that is as short as floats allow.
std::vector<float> keyTimesOfBoth(const Channel& own, const Channel& added)
{
    std::vector<float> times = own.times;
    for (std::size_t key = 1; own.interpolation == Channel::Interpolation::Step && key < own.times.size(); ++key)
        times.push_back(std::nextafter(own.times[key], 0.0F));
    // A key that differs from one of the node's own only by rounding adds nothing.
    constexpr float sameMoment = 1e-4F;
    for (const float time : added.times) {
        const auto near = std::ranges::lower_bound(own.times, time - sameMoment);
        if (near == own.times.end() || *near > time + sameMoment)
            times.push_back(time);
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

Weights weightsAt(const Channel& own, const Channel& added, double seconds)
{
    Weights weights = sampleChannel(own, seconds);
    std::ranges::copy(sampleChannel(added, seconds), std::back_inserter(weights));
    return weights;
}

/// On the side of a neighbouring key. Four samples give a cubic's slope exactly.
Weights slopeAt(const Channel& own, const Channel& added, double seconds, double neighbour)
{
    constexpr std::array factors = {-5.5, 9.0, -4.5, 1.0};
    Weights slopes(weightsAt(own, added, seconds).size());
    for (std::size_t third = 0; third < factors.size() && neighbour != seconds; ++third) {
        const Weights weights = weightsAt(own, added, std::lerp(seconds, neighbour, double(third) / 3));
        for (std::size_t target = 0; target < slopes.size(); ++target)
            slopes[target] += factors[third] * weights[target] / (neighbour - seconds);
    }
    return slopes;
}

Channel joinChannels(const Channel& own, const Channel& added)
{
    const bool isCubic = own.interpolation == Channel::Interpolation::CubicSpline;
    Channel joined{own.node, own.property,
                   isCubic ? Channel::Interpolation::CubicSpline : Channel::Interpolation::Linear,
                   keyTimesOfBoth(own, added)};
    const auto append = [&](const Weights& weights) {
        joined.values.insert(joined.values.end(), weights.begin(), weights.end());
    };
    const std::vector<float>& times = joined.times;
    for (std::size_t key = 0; key < times.size(); ++key) {
        if (isCubic)
            append(slopeAt(own, added, times[key], times[key > 0 ? key - 1 : 0]));
        append(weightsAt(own, added, times[key]));
        if (isCubic)
            append(slopeAt(own, added, times[key], times[std::min(key + 1, times.size() - 1)]));
    }
    return joined;
}

} // namespace

void appendWeights(Model& model, int node, std::size_t ownTargets, const Occlusion::Motion& motion)
{
    std::vector<float>& atRest = model.nodes[node].morphWeights;
    atRest.resize(ownTargets);
    const auto isOwn = [&](const Channel& channel) {
        return channel.node == node && channel.property == Channel::Property::MorphWeights;
    };
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
        std::vector<Channel>& channels = model.clips[clip].channels;
        if (std::ranges::none_of(channels, isOwn))
            channels.push_back({node, Channel::Property::MorphWeights, Channel::Interpolation::Linear, {0}, atRest});
        for (Channel& channel : channels) {
            if (isOwn(channel))
                channel = joinChannels(channel, motion.ofClips[clip]);
        }
    }
    atRest.insert(atRest.end(), motion.restWeights.begin(), motion.restWeights.end());
}

} // namespace tessera::inline occlusion
