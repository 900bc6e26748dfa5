#include "model/hierarchy.h"

#include <algorithm>

namespace tessera::inline models {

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

std::vector<bool> findVisible(std::span<const Node> nodes)
{
    std::vector<bool> visible(nodes.size());
    for (const std::size_t node : parentsFirst(nodes))
        visible[node] = nodes[node].visible && (nodes[node].parent < 0 || visible[nodes[node].parent]);
    return visible;
}

glm::dquat unitRotation(const Node& node)
{
    return std::abs(glm::dot(node.rotation, node.rotation) - 1) > 1e-5 ? glm::normalize(node.rotation) : node.rotation;
}

glm::dmat4 localMatrix(const Node& node)
{
    if (node.matrix)
        return *node.matrix;
    const glm::dmat4 turn = glm::mat4_cast(unitRotation(node));
    return {turn[0] * node.scale.x, turn[1] * node.scale.y, turn[2] * node.scale.z, glm::dvec4(node.translation, 1)};
}

std::vector<int> findAnimatedAncestors(const Model& model)
{
    std::vector<int> ancestors(model.nodes.size(), -1);
    for (const Clip& clip : model.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.property != Channel::Property::MorphWeights)
                ancestors[channel.node] = channel.node;
        }
    }
    for (const std::size_t node : parentsFirst(model.nodes)) {
        if (ancestors[node] < 0 && model.nodes[node].parent >= 0)
            ancestors[node] = ancestors[model.nodes[node].parent];
    }
    return ancestors;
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

void setLocalMatrix(Node& node, const glm::dmat4& matrix)
{
    glm::dmat3 turn(matrix);
    node.translation = matrix[3];
    node.scale = {glm::length(turn[0]), glm::length(turn[1]), glm::length(turn[2])};
    if (glm::determinant(turn) < 0)
        node.scale.x = -node.scale.x;
    for (int axis = 0; axis < 3; ++axis)
        turn[axis] = node.scale[axis] != 0 ? turn[axis] / node.scale[axis] : glm::dmat3(1)[axis];
    node.rotation = glm::normalize(glm::quat_cast(turn));
    node.matrix.reset();
}

std::vector<Placement> placements(const Model& model)
{
    std::vector<Placement> found;
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        const Node& own = model.nodes[node];
        for (int instance = own.instances.empty() ? -1 : 0; own.shape >= 0 && instance < int(own.instances.size());
             ++instance)
            found.push_back({std::size_t(own.shape), int(node), instance});
    }
    if (found.empty()) {
        for (std::size_t shape = 0; shape < model.shapes.size(); ++shape)
            found.push_back({shape});
    }
    return found;
}

std::vector<Placement> shownPlacements(const Model& model)
{
    const std::vector<bool> isVisible = findVisible(model.nodes);
    std::vector<Placement> shown = placements(model);
    std::erase_if(shown, [&](const Placement& placement) { return placement.node >= 0 && !isVisible[placement.node]; });
    return shown;
}

glm::dmat4 instanceMatrix(const Model& model, const Placement& placement)
{
    const Instance& instance = model.nodes[placement.node].instances[placement.instance];
    return localMatrix({.translation = instance.translation, .rotation = instance.rotation, .scale = instance.scale});
}

} // namespace tessera::inline models
