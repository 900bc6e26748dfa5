#include "model/levels.h"

#include "model/bounds.h"
#include "model/deformation.h"
#include "model/hierarchy.h"
#include "model/validation.h"

#include <tessera/inspect.h>

#include <charconv>
#include <map>

namespace tessera {

std::pair<std::string, int> models::splitLevelName(const std::string& name)
{
    constexpr std::string_view mark = "_LOD";
    const std::size_t at = name.rfind(mark);
    std::uint8_t level = 0;
    if (at == std::string::npos)
        return {name, -1};
    const auto [end, error] = std::from_chars(name.data() + at + mark.size(), name.data() + name.size(), level);
    return error == std::errc() && end == name.data() + name.size() ? std::pair(name.substr(0, at), int(level))
                                                                    : std::pair(name, -1);
}

double models::longestSideOf(const Model& model, int node, const Pose& rest)
{
    const auto shape = std::size_t(model.nodes[node].shape);
    const Deformation deformation =
        deformationOf(model, {shape, node, model.nodes[node].instances.empty() ? -1 : 0}, rest);
    Box box;
    for (const Primitive& primitive : model.shapes[shape].primitives) {
        const Mesh placed = placedMesh(primitive.mesh, deformation, Placing::Positions, {});
        for (const glm::vec3& position : placed.positions)
            box.add(position);
    }
    return box.longestSide();
}

double models::verticesOfLevels(const Model& model, int finest)
{
    double vertices = 0;
    for (const Node& node : model.nodes) {
        if (!node.lod || node.shape < 0 || (finest >= 0 && node.lod->finest != finest))
            continue;
        for (const Primitive& primitive : model.shapes[node.shape].primitives)
            vertices += double(primitive.mesh.positions.size());
    }
    return vertices;
}

int countLevels(const Model& model)
{
    int most = 0;
    for (const Node& node : model.nodes)
        most = std::max(most, node.lod ? node.lod->level : 0);
    return most + 1;
}

Model atLevel(Model model, int level)
{
    validate(model, Validation::Structure);
    std::vector<Node>& nodes = model.nodes;
    // For each finest node: the one that is shown in its place, with its level.
    std::map<int, std::pair<int, int>> shown;
    for (int node = 0; node < int(nodes.size()); ++node) {
        if (const std::optional<NodeLod>& lod = nodes[node].lod) {
            std::pair<int, int>& best = shown.try_emplace(lod->finest, 0, lod->finest).first->second;
            best = lod->level <= level ? std::max(best, {lod->level, node}) : best;
        }
    }
    std::vector<bool> isLeftOut(nodes.size());
    for (const std::size_t index : parentsFirst(nodes)) {
        const auto node = int(index);
        const int finest = nodes[node].lod ? nodes[node].lod->finest : node;
        const bool isPassedOver = shown.contains(finest) && shown[finest].second != node;
        // What hangs below a level goes with it, but for what is attached to the finest mesh.
        isLeftOut[node] = isPassedOver || (nodes[node].parent >= 0 && isLeftOut[nodes[node].parent] &&
                                           (nodes[nodes[node].parent].lod || nodes[nodes[node].parent].shape < 0));
    }
    std::vector<bool> wasPlaced(model.shapes.size());
    std::vector<bool> isPlaced(model.shapes.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        Node& node = nodes[index];
        if (node.shape >= 0)
            (isLeftOut[index] ? wasPlaced : isPlaced)[node.shape] = true;
        if (node.lod || shown.contains(int(index)))
            node.name = isLeftOut[index] ? "" : splitLevelName(node.name).first;
        node.visible = node.lod ? nodes[node.lod->finest].visible : node.visible;
        node.lod.reset();
        if (isLeftOut[index]) {
            node.shape = node.skin = -1;
            node.morphWeights.clear();
            node.instances.clear();
        }
    }
    for (std::size_t shape = 0; shape < model.shapes.size(); ++shape) {
        if (wasPlaced[shape] && !isPlaced[shape])
            model.shapes[shape].primitives.clear();
    }
    for (Clip& clip : model.clips)
        std::erase_if(clip.channels, [&](const Channel& channel) {
            return channel.property == Channel::Property::MorphWeights && isLeftOut[channel.node];
        });
    return model;
}

} // namespace tessera
