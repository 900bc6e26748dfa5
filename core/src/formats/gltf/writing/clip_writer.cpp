#include "formats/gltf/channel_target.h"
#include "formats/gltf/writing/write_context.h"
#include "model/animation.h"

#include <algorithm>
#include <map>

namespace tessera::gltf {
namespace {

using Target = std::pair<int, Channel::Property>;

/// Nothing for a channel that is an extension's, which a Model does not have.
std::optional<Target> targetOf(const Json& channel)
{
    const std::optional<ChannelTarget> target = findTarget(channel);
    return target && !target->weight ? std::optional(Target(int(target->node), target->property)) : std::nullopt;
}

/// The same weights for another number of morph targets. Those added are 0.
Channel withWeightsFor(Channel channel, std::size_t targets)
{
    const std::size_t width = valuesPerKey(channel);
    std::vector<float> values(channel.values.size() / width * targets);
    for (std::size_t key = 0; key < channel.values.size() / width; ++key)
        std::copy_n(&channel.values[key * width], std::min(width, targets), &values[key * targets]);
    channel.values = std::move(values);
    return channel;
}

/// Writes one clip into its entry.
class ClipWriter {
public:
    ClipWriter(WriteContext& context, std::size_t index)
        : m_context(context), m_index(index), m_clip(context.model.clips[index]),
          m_before(asRead(context.edits.original.clips, context.edits.clips, index)),
          m_entry(context.draft.tree["animations"][index])
    {
    }

    void write()
    {
        updateName(m_entry, m_clip, m_before);
        const auto fitsItsMesh = [&](const Channel& channel) { return fits(channel); };
        if (m_context.edits.keepsChannels(m_index) &&
            (!m_context.isReshaped || std::ranges::all_of(m_clip.channels, fitsItsMesh)))
            return;
        const Json extensionChannels = sortOldChannels();
        for (const Channel& channel : m_clip.channels)
            writeChannel(channel);
        for (const Json& channel : extensionChannels)
            keepChannel(channel);
        if (m_channels.empty())
            m_context.output.warn(fmt::format("glTF cannot hold the clip '{}', which has no channels.", m_clip.name));
        m_entry["channels"] = std::move(m_channels);
        m_entry["samplers"] = std::move(m_samplers);
    }

private:
    /// Of the mesh that a node has in the tree.
    [[nodiscard]] std::size_t morphTargetsOf(int node) const
    {
        const Json& entry = m_context.draft.tree["nodes"][node];
        return entry.contains("mesh") ? m_context.morphTargetCounts[entry["mesh"].get<std::size_t>()] : 0;
    }

    [[nodiscard]] bool fits(const Channel& channel) const
    {
        return channel.property != Channel::Property::MorphWeights ||
               valuesPerKey(channel) == morphTargetsOf(channel.node);
    }

    /// Notes the old channels by their targets, and returns those that have none.
    Json sortOldChannels()
    {
        Json others = Json::array();
        if (!m_before)
            return others;
        for (const Json& channel : m_entry.value("channels", Json::array())) {
            if (const auto target = targetOf(channel))
                m_oldEntries.emplace(*target, channel);
            else
                others.push_back(channel);
            if (const auto target = findTarget(channel); target && target->weight)
                m_pointedWeights[target->node].insert(*target->weight);
        }
        for (const Channel& channel : m_before->channels)
            m_oldKeys.emplace(Target(m_context.edits.nodes.itemOf[channel.node], channel.property), &channel);
        return others;
    }

    void writeChannel(const Channel& channel)
    {
        const Target target(channel.node, channel.property);
        if (channel.property != Channel::Property::MorphWeights && m_context.model.nodes[channel.node].matrix)
            m_context.output.warn(fmt::format("'{}' does not move the node '{}', which has a matrix.", m_clip.name,
                                              m_context.model.nodes[channel.node].name));
        else if (!fits(channel))
            refitWeights(channel);
        else if (m_oldEntries.contains(target) && haveSameKeys(channel, *m_oldKeys.at(target)))
            keepChannel(m_oldEntries[target]);
        else
            addChannel(channel);
    }

    void refitWeights(const Channel& channel)
    {
        if (const std::size_t targets = morphTargetsOf(channel.node); targets > 0)
            addChannel(withWeightsFor(channel, targets));
        else
            m_context.output.warn(
                fmt::format("the morph weights of '{}' in '{}' are left out, as that node has no morph targets.",
                            m_context.model.nodes[channel.node].name, m_clip.name));
    }

    /// With its sampler.
    void keepChannel(Json channel)
    {
        const Json& samplers = m_entry["samplers"];
        if (!channel["sampler"].is_number_unsigned() || !samplers.is_array() || channel["sampler"] >= samplers.size())
            return;
        m_samplers.push_back(samplers[channel["sampler"].get<std::size_t>()]);
        channel["sampler"] = m_samplers.size() - 1;
        m_channels.push_back(std::move(channel));
    }

    void addChannel(const Channel& channel)
    {
        const auto pointed = m_pointedWeights.find(std::size_t(channel.node));
        if (channel.property != Channel::Property::MorphWeights || pointed == m_pointedWeights.end()) {
            addKeys(channel, {{"node", channel.node}, {"path", channelPaths[int(channel.property)]}});
            return;
        }
        // No weight may have two channels, so each of the others gets a pointer too.
        for (std::size_t weight = 0, width = valuesPerKey(channel); weight < width; ++weight) {
            if (pointed->second.contains(weight))
                continue;
            Channel single{channel.node, channel.property, channel.interpolation, channel.times};
            for (std::size_t at = weight; at < channel.values.size(); at += width)
                single.values.push_back(channel.values[at]);
            Json target = {{"path", "pointer"}};
            target["extensions"][pointerExtension]["pointer"] =
                fmt::format("/nodes/{}/weights/{}", channel.node, weight);
            addKeys(single, std::move(target));
        }
    }

    void addKeys(const Channel& channel, Json target)
    {
        Draft& draft = m_context.draft;
        // Neighbours mostly have the same times, and then share them.
        if (m_lastTimes != channel.times) {
            m_lastTimes = channel.times;
            m_lastInput = draft.addFloats(channel.times, 1);
            draft.addBounds(m_lastInput, channel.times, 1);
        }
        const std::size_t components = channel.property == Channel::Property::MorphWeights ? 1 : valuesPerKey(channel);
        m_channels.push_back({{"sampler", m_samplers.size()}, {"target", std::move(target)}});
        m_samplers.push_back({{"input", m_lastInput},
                              {"output", draft.addFloats(channel.values, components)},
                              {"interpolation", interpolations[int(channel.interpolation)]}});
    }

    WriteContext& m_context;
    std::size_t m_index;
    const Clip& m_clip;
    const Clip* m_before;
    Json& m_entry;
    std::map<Target, Json> m_oldEntries;
    std::map<Target, const Channel*> m_oldKeys;
    /// By node: the weights that KHR_animation_pointer animates one by one.
    std::map<std::size_t, std::set<std::size_t>> m_pointedWeights;
    Json m_channels = Json::array();
    Json m_samplers = Json::array();
    std::vector<float> m_lastTimes;
    std::size_t m_lastInput = 0;
};

} // namespace

void writeClips(WriteContext& context)
{
    for (std::size_t index = 0; index < context.model.clips.size(); ++index)
        ClipWriter(context, index).write();
    // glTF allows no animation without channels. Nothing refers to one by number.
    if (Json& animations = context.draft.tree["animations"]; animations.is_array())
        std::erase_if(animations.get_ref<Json::array_t&>(),
                      [](const Json& entry) { return !entry.contains("channels") || entry["channels"].empty(); });
}

} // namespace tessera::gltf
