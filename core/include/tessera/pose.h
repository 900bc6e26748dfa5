#pragma once

#include <tessera/model.h>

namespace tessera {

/// Where every node is at one moment. Both lists have an entry for each node.
struct Pose {
    std::vector<glm::dmat4> world;
    std::vector<std::vector<float>> morphWeights;
};

/// Returns the time of the clip's last key, in seconds.
[[nodiscard]] double duration(const Clip& clip);

/// Returns the pose at a moment of one of the model's clips, or with clip −1 the rest pose. A channel holds still
/// before its first key and after its last. No vertex is read. Throws OptionError if there is no such clip, or the
/// nodes are not valid.
[[nodiscard]] Pose poseAt(const Model& model, int clip = -1, double seconds = 0);

/// Returns a static copy of the model in that pose. It has a shape in world coordinates for each time that one shows,
/// with its materials, and no nodes, skins, clips or morph targets. Throws OptionError if the pose does not fit the
/// model.
[[nodiscard]] Model posed(const Model& model, const Pose& pose);

// The same in two steps, for a program that skins on the GPU or wants only some meshes.

/// How a shape's vertices are moved in a pose.
struct Deformation {
    /// For meshes without influences, or if there are no bones.
    glm::dmat4 world{1};
    /// For each Influence::bone, from the mesh's coordinates to the world's.
    std::vector<glm::dmat4> bones;
    std::vector<float> morphWeights;
};

/// One appearance of a shape.
struct PosedShape {
    std::size_t shape = 0;
    /// −1 if no node of the model has a shape.
    int node = -1;
    Deformation deformation;
    /// Whether its node and all above that are.
    bool visible = true;
};

/// Returns what a renderer needs to draw each placed shape in that pose, such as its bone matrices and morph weights.
/// No vertex is read. Throws OptionError if the pose does not fit the model.
[[nodiscard]] std::vector<PosedShape> poseShapes(const Model& model, const Pose& pose);

/// Morphs and skins positions, normals and tangents into the world. Everything else is copied, but for morph targets.
/// Triangles keep facing the same way under a mirroring Deformation::world. Throws OptionError.
[[nodiscard]] Mesh deformed(const Mesh& mesh, const Deformation& deformation);

} // namespace tessera
