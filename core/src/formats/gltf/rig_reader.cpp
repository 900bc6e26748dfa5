#include "base/limits.h"
#include "formats/gltf/channel_target.h"
#include "formats/gltf/levels.h"
#include "mesh/mesh_faults.h"
#include "model/counts.h"
#include "model/hierarchy.h"

#include <tessera/error.h>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <utility>

namespace tessera::gltf {
namespace {

Node readNode(const JsonCursor& root, const JsonCursor& entry)
{
    Node node{.name = entry["name"].text(),
              .shape = entry["mesh"].indexOrNone(root["meshes"]),
              .skin = entry["skin"].indexOrNone(root["skins"])};
    entry["translation"].readNumbers({&node.translation.x, 3});
    entry["scale"].readNumbers({&node.scale.x, 3});
    std::array<double, 4> turn = {0, 0, 0, 1};
    entry["rotation"].readNumbers(turn);
    node.rotation = glm::normalize(glm::dquat(turn[3], turn[0], turn[1], turn[2]));
    glm::dmat4 matrix(1);
    entry["matrix"].readNumbers({glm::value_ptr(matrix), 16});
    if (matrix != glm::dmat4(1))
        node.matrix = matrix;
    const JsonCursor visible = entry["extensions"]["KHR_node_visibility"]["visible"];
    node.visible = !visible || visible.isTrue();
    if (node.shape >= 0) {
        for (const JsonCursor& weight :
             (entry["weights"] ? entry["weights"] : root["meshes"].at(node.shape)["weights"]).items())
            node.morphWeights.push_back(float(weight.numberOr(0)));
    }
    return node;
}

std::vector<Instance> readInstances(ReadContext& context, const JsonCursor& attributes)
{
    std::vector<Instance> instances;
    for (const std::string& name : attributes.keys()) {
        const JsonCursor reference = attributes[name.c_str()];
        const std::size_t components = name == "ROTATION" ? 4 : name == "TRANSLATION" || name == "SCALE" ? 3 : 0;
        const AccessorData& data = components > 0 ? context.accessors.get(reference, components, components)
                                                  : context.accessors.get(reference, 1, 16);
        if (!instances.empty() && instances.size() != data.count)
            reference.fail("it does not have a value for each instance");
        context.accessors.spend(reference, double(data.count * data.components));
        instances.resize(data.count);
        const std::vector<float> values = data.values();
        for (std::size_t index = 0; components > 0 && index < data.count; ++index) {
            const float* const value = &values[index * components];
            if (name == "ROTATION")
                instances[index].rotation = glm::quat(value[3], value[0], value[1], value[2]);
            else
                (name == "SCALE" ? instances[index].scale : instances[index].translation) = glm::make_vec3(value);
        }
    }
    return instances;
}

void readNodes(ReadContext& context)
{
    std::vector<Node>& nodes = context.model.nodes;
    const JsonCursor entries = context.root["nodes"];
    for (const JsonCursor& entry : entries.items()) {
        nodes.push_back(readNode(context.root, entry));
        nodes.back().instances = readInstances(context, entry["extensions"][instancingExtension]["attributes"]);
    }
    for (std::size_t parent = 0; parent < nodes.size(); ++parent) {
        for (const JsonCursor& child : entries.at(parent)["children"].items()) {
            if (std::exchange(nodes[child.index(entries)].parent, int(parent)) >= 0)
                child.fail(fmt::format("node {} has two parents, or is in a cycle of parents", child.count()));
        }
    }
    if (const auto node = findCycle(nodes))
        entries.at(*node).fail("it is in a cycle of parents");
}

void readSkins(ReadContext& context)
{
    for (const JsonCursor& entry : context.root["skins"].items()) {
        Skin& skin = context.model.skins.emplace_back();
        for (const JsonCursor& joint : entry["joints"].items())
            skin.joints.push_back(int(joint.index(context.root["nodes"])));
        if (skin.joints.empty())
            entry.fail("it has no joints");
        skin.inverseBindMatrices.resize(skin.joints.size(), glm::dmat4(1));
        if (const JsonCursor reference = entry["inverseBindMatrices"]) {
            const AccessorData& matrices = context.accessors.get(reference, 16, 16);
            if (matrices.count < skin.joints.size())
                reference.fail("there are fewer matrices than joints");
            const std::vector<float> values = matrices.values();
            for (std::size_t joint = 0; joint < skin.joints.size(); ++joint)
                skin.inverseBindMatrices[joint] = glm::make_mat4(&values[16 * joint]);
        }
    }
    const auto isTooLarge = [](const Skin& skin) { return skin.joints.size() > maxBones; };
    if (jointNodes(context.model).size() > maxBones || std::ranges::any_of(context.model.skins, isTooLarge))
        throw LimitError(context.input.path.string() + ": skins: this passes the limit of 4,096 bones. Export fewer.");
}

void requireBonesInRange(const ReadContext& context)
{
    const Model& model = context.model;
    std::vector<std::size_t> needed;
    for (const Shape& shape : model.shapes) {
        std::size_t& count = needed.emplace_back();
        for (const Primitive& primitive : shape.primitives)
            count = std::max(count, bonesNeeded(primitive.mesh));
    }
    for (const Node& node : model.nodes) {
        if (node.shape >= 0 && node.skin >= 0 && needed[node.shape] > model.skins[node.skin].joints.size()) {
            context.root["meshes"]
                .at(node.shape)
                .fail(fmt::format("bone {} is out of range, as its skin has {} joints", needed[node.shape] - 1,
                                  model.skins[node.skin].joints.size()));
        }
    }
}

void readKeys(ReadContext& context, const JsonCursor& sampler, Channel& channel)
{
    const std::string interpolation = sampler["interpolation"] ? sampler["interpolation"].text() : "LINEAR";
    const auto* kind = std::ranges::find(interpolations, interpolation);
    if (kind == std::end(interpolations))
        sampler["interpolation"].fail(fmt::format("{} is unknown", excerpt(interpolation)));
    channel.interpolation = Channel::Interpolation(kind - interpolations);

    const AccessorData& times = context.accessors.get(sampler["input"], 1, 1);
    if (times.count > maxFrames)
        throw LimitError(context.input.path.string() +
                         ": animations: a channel passes the limit of 100,000 frames. Export fewer.");
    const std::size_t components = std::array{3, 4, 3, 1}[std::size_t(channel.property)];
    const AccessorData& values = context.accessors.get(sampler["output"], components, components);
    const std::size_t keys = times.count * (channel.interpolation == Channel::Interpolation::CubicSpline ? 3 : 1);
    if (components == 1 ? values.count % keys != 0 : values.count != keys)
        sampler.fail(fmt::format("{} values do not suit {} times", values.count, times.count));
    context.accessors.spend(sampler, double(times.count + values.count * components));
    channel.times = times.values();
    channel.values = values.values();
    if (!std::ranges::is_sorted(channel.times))
        sampler["input"].fail("its times do not rise");
}

void readClips(ReadContext& context)
{
    for (const JsonCursor& animation : context.root["animations"].items()) {
        Clip& clip = context.model.clips.emplace_back(Clip{animation["name"].text()});
        for (const JsonCursor& entry : animation["channels"].items()) {
            if (entry["target"]["node"])
                static_cast<void>(entry["target"]["node"].index(context.root["nodes"]));
            const std::optional<ChannelTarget> target = findTarget(entry.value());
            if (!target || target->weight || target->node >= context.model.nodes.size())
                continue; // an extension's
            Channel& channel = clip.channels.emplace_back(Channel{int(target->node), target->property});
            readKeys(context, animation["samplers"].at(entry["sampler"].index(animation["samplers"])), channel);
        }
    }
}

/// A Model is what the default scene shows.
void hideOtherScenes(ReadContext& context)
{
    const JsonCursor scenes = context.root["scenes"];
    if (scenes.size() == 0)
        return;
    std::vector<Node>& nodes = context.model.nodes;
    std::vector<bool>& shown = context.source.isShown;
    shown.resize(nodes.size());
    bool hidden = false;
    for (const JsonCursor& top :
         scenes.at(std::size_t(std::max(context.root["scene"].indexOrNone(scenes), 0)))["nodes"].items())
        shown[top.index(context.root["nodes"])] = true;
    for (const std::size_t node : parentsFirst(nodes)) {
        shown[node] = shown[node] || (nodes[node].parent >= 0 ? shown[nodes[node].parent]
                                                              : nodes[node].lod && shown[nodes[node].lod->finest]);
        hidden |= !shown[node] && std::exchange(nodes[node].shape, -1) >= 0;
    }
    if (hidden || scenes.size() > 1)
        context.source.beyondModel.emplace_back("all that is outside the default scene");
}

} // namespace

void readRig(ReadContext& context)
{
    readNodes(context);
    readSkins(context);
    requireBonesInRange(context);
    readClips(context);
    readLevels(context);
    hideOtherScenes(context);
}

} // namespace tessera::gltf
