#pragma once

#include "formats/io/output.h"
#include "formats/smd/skeleton.h"

#include <tessera/pose.h>

namespace tessera::smd {

/// Any model's joints and moving parts as SMD bones, which can only turn and move. It refers to the model.
class Rig {
public:
    /// For a model from SMD, every node without a shape is a bone, and they keep their order.
    Rig(const Model& model, std::size_t longestName);
    /// With the bones in the source's own order, for a model whose skeleton is as it was read.
    Rig(const Model& model, const SmdSource& source);

    /// `before` is the frame before, if there is one.
    [[nodiscard]] std::vector<BonePose> poses(const Pose& pose, std::span<const BonePose> before = {}) const;
    /// Whether a bone is scaled otherwise than in the bind pose, which poses() leaves out.
    [[nodiscard]] bool isRescaled(const Pose& pose) const;

    /// For each bone of a node's skin, or else for the node itself: the bone that it became.
    [[nodiscard]] std::vector<int> bonesOf(int node) const;

    void warnOfNewNames(Output& output) const;

    std::vector<Bone> bones;
    Pose bind;

private:
    const Model& m_model;
    /// −1 for the root that is added where a mesh follows no node.
    std::vector<int> m_nodeOf;
    /// For each node, the nearest bone at or above it, or −1.
    std::vector<int> m_boneOf;
};

} // namespace tessera::smd
