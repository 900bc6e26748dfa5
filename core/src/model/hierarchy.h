#pragma once

#include <tessera/model.h>

namespace tessera::inline models {

/// The nodes, each after its parent. Nodes in or below a cycle of parents are left out.
std::vector<std::size_t> parentsFirst(std::span<const Node> nodes);

/// A node that is its own ancestor, if there is one.
std::optional<std::size_t> findCycle(std::span<const Node> nodes);

/// For each node, the nearest one at or above it that a clip moves, or −1.
std::vector<int> findAnimatedAncestors(const Model& model);

/// For each node: whether it and all above it are visible.
std::vector<bool> findVisible(std::span<const Node> nodes);

/// Scaled to length 1. One that has it but for rounding keeps its bits.
glm::dquat unitRotation(const Node& node);

glm::dmat4 localMatrix(const Node& node);

/// As a translation, a rotation and a scale, which a node that is animated must have. Any shear is lost.
void setLocalMatrix(Node& node, const glm::dmat4& matrix);

/// One appearance of a shape.
struct Placement {
    std::size_t shape = 0;
    /// −1 if no node of the model has a shape.
    int node = -1;
    /// Among the node's instances; −1 if it has none.
    int instance = -1;
};

std::vector<Placement> placements(const Model& model);

/// Those whose nodes are visible.
std::vector<Placement> shownPlacements(const Model& model);

/// From the instance's coordinates to its node's. `placement.instance` is not −1.
glm::dmat4 instanceMatrix(const Model& model, const Placement& placement);

} // namespace tessera::inline models
