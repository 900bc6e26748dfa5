#include <tessera/lod_chain.h>

#include "model/animation.h"
#include "model/hierarchy.h"
#include "model/levels.h"

#include <fmt/format.h>

#include <map>
#include <utility>

namespace tessera {
namespace {

/// A level takes the place of a whole node, so one that moves, or has others below it, hands its shape to a new child.
void giveShapesLeafNodes(Model& model)
{
    for (const Placement& placement : placements(model)) {
        if (placement.node < 0)
            model.nodes.push_back({.name = model.shapes[placement.shape].name, .shape = int(placement.shape)});
    }
    std::vector<bool> mustStay(model.nodes.size());
    for (const Node& node : model.nodes) {
        if (node.parent >= 0)
            mustStay[node.parent] = true;
    }
    for (const Skin& skin : model.skins) {
        for (const int joint : skin.joints)
            mustStay[joint] = true;
    }
    for (const Clip& clip : model.clips) {
        for (const Channel& channel : clip.channels)
            mustStay[channel.node] = mustStay[channel.node] || channel.property != Channel::Property::MorphWeights;
    }
    std::map<int, int> children;
    for (int index = 0; index < int(mustStay.size()); ++index) {
        Node& node = model.nodes[index];
        if (node.shape < 0 || !mustStay[index])
            continue;
        children[index] = int(model.nodes.size());
        Node child{.name = node.name.empty() ? "" : node.name + "_mesh",
                   .parent = index,
                   .shape = std::exchange(node.shape, -1),
                   .skin = std::exchange(node.skin, -1),
                   .morphWeights = std::exchange(node.morphWeights, {}),
                   .instances = std::exchange(node.instances, {})};
        model.nodes.push_back(std::move(child));
    }
    for (Clip& clip : model.clips) {
        for (Channel& channel : clip.channels) {
            if (channel.property == Channel::Property::MorphWeights && children.contains(channel.node))
                channel.node = children[channel.node];
        }
    }
}

} // namespace

Model combineLevels(const LodChain& chain, LodLayout layout)
{
    if (chain.levels.empty() || chain.levels.size() != chain.measures.size())
        throw OptionError("The chain must have a measure for each of its levels.");
    Model model = chain.levels[0].model;
    validate(model);
    giveShapesLeafNodes(model);
    const Pose rest = samplePose(model);
    std::map<int, double> sizes;
    for (int node = 0; node < int(model.nodes.size()); ++node) {
        // Siblings would show in other programs, though the mesh that they stand for is hidden.
        if (model.nodes[node].shape >= 0 && (model.nodes[node].visible || layout != LodLayout::Nodes))
            sizes[node] = longestSideOf(model, node, rest);
    }
    const auto nameAt = [](const std::string& name, std::size_t level) { return fmt::format("{}_LOD{}", name, level); };
    const auto stemOf = [&](int node) {
        const std::string& ofShape = model.shapes[model.nodes[node].shape].name;
        return !model.nodes[node].name.empty() ? model.nodes[node].name
                                               : fmt::format("{}{}", ofShape.empty() ? "part" : ofShape, node);
    };
    std::multimap<int, int> levelsOf;
    for (std::size_t level = 1; level < chain.levels.size(); ++level) {
        std::map<int, int> shapes;
        for (const auto& [finest, size] : sizes) {
            Node node = model.nodes[finest];
            const auto [shape, isNew] = shapes.try_emplace(node.shape, int(model.shapes.size()));
            if (isNew) {
                Shape& added = model.shapes.emplace_back(chain.levels[level].model.shapes.at(node.shape));
                added.name = nameAt(added.name.empty() ? stemOf(finest) : added.name, level);
            }
            constexpr double anyScreen = 1e6;
            node.name = nameAt(stemOf(finest), level);
            node.shape = shape->second;
            // With it would come a camera or a light.
            node.sourceId = 0;
            node.visible = false;
            node.lod = {finest, int(level),
                        std::min(anyScreen, std::min(anyScreen, chain.measures[level].screenHeight) * size /
                                                std::max(chain.height, 1e-300)),
                        layout};
            levelsOf.emplace(finest, int(model.nodes.size()));
            model.nodes.push_back(std::move(node));
        }
    }
    for (const auto& [finest, size] : sizes) {
        if (layout == LodLayout::Nodes)
            model.nodes[finest].name = nameAt(stemOf(finest), 0);
    }
    for (Clip& clip : model.clips) {
        for (std::size_t index = clip.channels.size(); index-- > 0;) {
            const auto [first, end] = levelsOf.equal_range(clip.channels[index].node);
            for (auto level = first; level != end; ++level)
                clip.channels.emplace_back(Channel(clip.channels[index])).node = level->second;
        }
    }
    return model;
}

} // namespace tessera
