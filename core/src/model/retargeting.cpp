#include "model/retargeting.h"

#include "base/parallel.h"
#include "model/animation.h"
#include "model/hierarchy.h"
#include "model/key_reduction.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace tessera::inline models {
namespace {

double meanScaleOf(const glm::dmat4& matrix)
{
    return std::cbrt(std::abs(glm::determinant(glm::dmat3(matrix))));
}

bool isStill(const Channel& channel)
{
    const std::size_t width = channel.values.size() / channel.times.size();
    return std::equal(channel.values.begin() + std::ptrdiff_t(width), channel.values.end(), channel.values.begin(),
                      [](float a, float b) { return std::abs(a - b) <= 1e-6F * std::max(std::abs(a), 1.0F); });
}

/// Empty for a node without a shape.
std::vector<std::string> morphNamesOf(const Model& model, int node)
{
    std::vector<std::string> names;
    const int shape = model.nodes[node].shape;
    for (std::size_t part = 0; shape >= 0 && part < model.shapes[shape].primitives.size(); ++part) {
        const std::vector<MorphTarget>& targets = model.shapes[shape].primitives[part].mesh.morphTargets;
        for (std::size_t target = names.size(); target < targets.size(); ++target)
            names.push_back(targets[target].name.empty() ? std::to_string(target) : targets[target].name);
    }
    return names;
}

/// For each node of the source, that of the target, or −1. Nodes that share a name are paired in their order.
std::vector<int> matchNodes(const Model& source, const Model& target)
{
    std::vector<int> matches(source.nodes.size(), -1);
    std::vector<bool> isTaken(target.nodes.size());
    for (const bool ignoresNamespace : {false, true}) {
        const auto keyOf = [&](const Node& node) {
            return node.name.substr(ignoresNamespace ? node.name.rfind(':') + 1 : 0);
        };
        std::multimap<std::string, int> byName;
        for (std::size_t node = 0; node < target.nodes.size(); ++node) {
            if (!isTaken[node] && !target.nodes[node].name.empty())
                byName.emplace(keyOf(target.nodes[node]), int(node));
        }
        for (std::size_t node = 0; node < source.nodes.size(); ++node) {
            const auto [first, last] = byName.equal_range(keyOf(source.nodes[node]));
            if (matches[node] >= 0 || first == last)
                continue;
            isTaken[matches[node] = first->second] = true;
            byName.erase(first);
        }
    }
    return matches;
}

bool scalesAtAll(const Model& model, int node)
{
    const auto movesScale = [&](const Channel& channel) {
        return channel.node == node && channel.property == Channel::Property::Scale && !isStill(channel);
    };
    return glm::length(model.nodes[node].scale - glm::dvec3(model.nodes[node].scale.x)) > 1e-5 ||
           std::ranges::any_of(model.clips,
                               [&](const Clip& clip) { return std::ranges::any_of(clip.channels, movesScale); });
}

/// Gives the target each scaling node that only the source has between two matched ones. At rest it does nothing.
void insertScalingNodes(const Model& source, Model& target)
{
    std::vector<int> matches = matchNodes(source, target);
    for (std::size_t node = 0; node < matches.size(); ++node) {
        const int between = source.nodes[node].parent;
        const int above = between < 0 ? -1 : source.nodes[between].parent;
        if (matches[node] < 0 || above < 0 || matches[above] < 0 || matches[between] >= 0 ||
            matches[above] != target.nodes[matches[node]].parent || !scalesAtAll(source, between))
            continue;
        target.nodes[matches[node]].parent = matches[between] = int(target.nodes.size());
        target.nodes.push_back({source.nodes[between].name, matches[above]});
    }
}

class Retargeter {
public:
    /// The nodes of the target from `firstInserted` on are those of insertScalingNodes().
    Retargeter(const Model& source, const Model& target, int firstInserted)
        : m_source(source), m_target(target), m_sourceRest(samplePose(source)), m_targetRest(samplePose(target)),
          m_matches(matchNodes(source, target))
    {
        for (const Skin& skin : target.skins)
            m_joints.insert(skin.joints.begin(), skin.joints.end());
        // What stands between two bones is part of the skeleton.
        for (const int joint : m_joints) {
            const int parent = target.nodes[joint].parent;
            if (parent >= 0 && !m_joints.contains(parent) && m_joints.contains(target.nodes[parent].parent))
                m_betweenJoints.insert(parent);
        }
        for (int node = firstInserted; node < int(target.nodes.size()); ++node)
            m_betweenJoints.insert(node);
    }

    Clip retarget(const Clip& clip, const JobControl& job)
    {
        // A node that only holds the skeleton may carry an exporter's turn of the axes, which the target has its own
        // way. So unless it moves or is a bone, it stays as the target has it.
        m_driverOf.assign(m_target.nodes.size(), -1);
        for (std::size_t node = 0; node < m_matches.size(); ++node) {
            if (m_joints.contains(m_matches[node]) || m_betweenJoints.contains(m_matches[node]))
                m_driverOf[m_matches[node]] = int(node);
        }
        for (const Channel& channel : clip.channels) {
            if (const int node = m_matches[channel.node]; node < 0 && !isStill(channel))
                unmatched.insert(m_source.nodes[channel.node].name);
            else if (node >= 0 && channel.property != Channel::Property::MorphWeights && !isStill(channel))
                m_driverOf[node] = channel.node;
        }
        Clip result{clip.name};
        for (const Channel& channel : clip.channels) {
            const int node = m_matches[channel.node];
            if (node >= 0 && channel.property == Channel::Property::MorphWeights)
                addWeights(channel, node, result);
            else if (node >= 0 && m_driverOf[node] >= 0 && hasSameParent(node))
                result.channels.push_back(inTargetsUnits(channel, node));
        }
        addResampled(clip, result, job);
        return result;
    }

    std::set<std::string> unmatched;

private:
    [[nodiscard]] bool hasSameParent(int node) const
    {
        const int parent = m_target.nodes[node].parent;
        // The two files may share a bone's place differently between it and such a node.
        if (m_betweenJoints.contains(node) || m_betweenJoints.contains(parent))
            return false;
        return parent >= 0 && m_driverOf[parent] >= 0 && m_driverOf[parent] == m_source.nodes[m_driverOf[node]].parent;
    }

    /// How many of a driven node's units make one of its driver's.
    [[nodiscard]] double unitRatio(int node) const
    {
        const double ratio = meanScaleOf(m_sourceRest.world[m_driverOf[node]]) / meanScaleOf(m_targetRest.world[node]);
        return std::isnormal(ratio) && std::abs(ratio - 1) > 1e-5 ? ratio : 1;
    }

    [[nodiscard]] Channel inTargetsUnits(Channel channel, int node) const
    {
        channel.node = node;
        const double ofParent = unitRatio(m_target.nodes[node].parent);
        const double factor = channel.property == Channel::Property::Translation ? ofParent
                              : channel.property == Channel::Property::Scale     ? ofParent / unitRatio(node)
                                                                                 : 1;
        for (float& value : channel.values)
            value = float(value * factor);
        return channel;
    }

    void addWeights(const Channel& channel, int node, Clip& result) const
    {
        const std::vector<std::string> given = morphNamesOf(m_source, channel.node);
        std::vector<std::size_t> sources;
        for (const std::string& name : morphNamesOf(m_target, node))
            sources.push_back(std::size_t(std::ranges::find(given, name) - given.begin()));
        if (std::ranges::count(sources, given.size()) == std::ssize(sources) || valuesPerKey(channel) != given.size())
            return;
        Channel& weights =
            result.channels.emplace_back(Channel{node, channel.property, channel.interpolation, channel.times});
        const std::vector<float>& rest = m_targetRest.morphWeights[node];
        for (std::size_t row = 0; row < channel.values.size() / given.size(); ++row) {
            const bool isTangent = channel.interpolation == Channel::Interpolation::CubicSpline && row % 3 != 1;
            for (std::size_t target = 0; target < sources.size(); ++target)
                weights.values.push_back(sources[target] < given.size()
                                             ? channel.values[row * given.size() + sources[target]]
                                         : isTangent || target >= rest.size() ? 0
                                                                              : rest[target]);
        }
    }

    /// Every key, the moment before each step, and 60 moments a second.
    static std::vector<float> sampleTimesOf(const Clip& clip)
    {
        std::vector<float> times;
        for (const Channel& channel : clip.channels) {
            for (const float time : channel.times)
                times.insert(times.end(),
                             {time, channel.interpolation == Channel::Interpolation::Step ? std::max(time - 1e-4F, 0.0F)
                                                                                          : time});
        }
        for (int step = 0; step < std::min(60 * duration(clip), 1e6); ++step)
            times.push_back(float(step) / 60);
        std::ranges::sort(times);
        times.erase(std::unique(times.begin(), times.end(), [](float a, float b) { return b - a < 1e-5F; }),
                    times.end());
        return times;
    }

    /// Where a node is in the world if the driven ones are where their drivers are.
    [[nodiscard]] glm::dmat4 worldOf(int node, const Pose& ofSource) const
    {
        glm::dmat4 below(1);
        for (; node >= 0 && m_driverOf[node] < 0; node = m_target.nodes[node].parent)
            below = localMatrix(m_target.nodes[node]) * below;
        return node < 0 ? below : glm::scale(ofSource.world[m_driverOf[node]], glm::dvec3(1 / unitRatio(node))) * below;
    }

    /// A node that has another parent than its driver keeps the driver's place in the world.
    void addResampled(const Clip& clip, Clip& result, const JobControl& job) const
    {
        using enum Channel::Property;
        std::vector<std::array<Channel, 3>> sampled;
        for (int node = 0; node < int(m_driverOf.size()); ++node) {
            if (m_driverOf[node] >= 0 && !hasSameParent(node))
                sampled.push_back({Channel{node, Translation}, Channel{node, Rotation}, Channel{node, Scale}});
        }
        for (const float time : sampled.empty() ? std::vector<float>() : sampleTimesOf(clip)) {
            checkpoint(job, 0);
            const Pose pose = samplePose(m_source, &clip, time);
            for (std::array<Channel, 3>& channels : sampled) {
                const int node = channels[0].node;
                const glm::dmat4 local = glm::inverse(worldOf(m_target.nodes[node].parent, pose)) * worldOf(node, pose);
                Node placed = m_target.nodes[node];
                // A parent that is scaled to nothing has no inverse.
                if (std::isfinite(glm::determinant(local)))
                    setLocalMatrix(placed, local);
                appendKey(channels, time, placed.translation, placed.rotation, placed.scale);
            }
        }
        for (const std::array<Channel, 3>& channels : sampled) {
            for (const Channel& channel : channels)
                result.channels.push_back(withFewerKeys(channel, 1e-6));
        }
    }

    const Model& m_source;
    const Model& m_target;
    const Pose m_sourceRest;
    const Pose m_targetRest;
    const std::vector<int> m_matches;
    std::set<int> m_joints;
    std::set<int> m_betweenJoints;
    /// For each node of the target: the source's that moves it in the present clip, or −1.
    std::vector<int> m_driverOf;
};

} // namespace

Retargeted retargetClips(const Model& source, Model& target, const JobControl& job)
{
    const int firstInserted = int(target.nodes.size());
    insertScalingNodes(source, target);
    Retargeter retargeter(source, target, firstInserted);
    Retargeted result;
    for (const Clip& clip : source.clips)
        result.clips.push_back(clip.channels.empty() ? clip : retargeter.retarget(clip, job));
    result.unmatched.assign(retargeter.unmatched.begin(), retargeter.unmatched.end());
    return result;
}

} // namespace tessera::inline models
