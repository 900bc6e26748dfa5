#pragma once

#include <tessera/model.h>

namespace tessera {

/// Where every node is at one moment.
struct Pose {
    std::vector<glm::dmat4> world;
    std::vector<std::vector<float>> morphWeights;
};

/// `clip` may be null, for the rest pose. Before its first key and after its last, a channel holds still.
Pose poseAt(const Model& model, const Clip* clip = nullptr, double seconds = 0);

/// The pose in which the skins were bound, standing where the nodes stand. It need not be their rest pose.
Pose bindPose(const Model& model);

double duration(const Clip& clip);

/// Every moment at which the clip has a key, rising.
std::vector<double> keyTimes(const Clip& clip);

/// The nodes, each after its parent. Nodes in or below a cycle of parents are left out.
std::vector<std::size_t> parentsFirst(std::span<const Node> nodes);

/// A node that is its own ancestor, if there is one.
std::optional<std::size_t> findCycle(std::span<const Node> nodes);

/// For each node, the nearest one at or above it that a clip moves, or −1.
std::vector<int> findAnimatedAncestors(const Model& model);

glm::dmat4 localMatrix(const Node& node);

/// One appearance of a shape.
struct Placement {
    std::size_t shape = 0;
    /// −1 if the model has no nodes.
    int node = -1;
};

std::vector<Placement> placements(const Model& model);

/// How a placement's vertices are moved in a pose.
struct Deformation {
    /// For meshes without influences, or if there are no bones.
    glm::dmat4 world{1};
    std::vector<glm::dmat4> bones;
    std::vector<float> morphWeights;
};

Deformation deformationOf(const Model& model, const Placement& placement, const Pose& pose);

/// Whether it leaves the mesh where it is, but for rounding.
bool leavesInPlace(const Deformation& deformation, const Mesh& mesh);

/// Morphs and skins positions, normals and tangents into the world. Everything else is copied, but for morph targets.
/// Triangles keep facing the same way under a mirroring transform.
Mesh deformed(const Mesh& mesh, const Deformation& deformation);

} // namespace tessera
