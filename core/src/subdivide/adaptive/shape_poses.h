#pragma once

#include <tessera/job.h>
#include <tessera/pose.h>

namespace tessera::inline subdivision {

/// One way in which a shape appears: at one of its nodes, at one moment.
struct ShapePose {
    const Pose* pose;
    /// −1 leaves the shape as it is.
    int node;
    std::span<const float> morphWeights;
    /// As in a Placement.
    int instance = -1;
};

/// All the poses that a model's shapes take: at rest, in the clips, and with each morph target at full weight.
class ShapePoses {
public:
    /// The model must outlive it.
    ShapePoses(const Model& model, const JobControl& job);

    /// The first is at rest.
    [[nodiscard]] std::span<const ShapePose> inClips(std::size_t shape) const { return m_ofShapes[shape]; }
    /// At rest, but for one target.
    [[nodiscard]] ShapePose fullyMorphed(const ShapePose& rest, std::size_t target) const;

    /// From the mesh's coordinates to the world's, for a bone, or with −1 for a mesh without influences.
    [[nodiscard]] glm::dmat4 matrixOf(const ShapePose& shapePose, int bone) const;

private:
    const Model& m_model;
    std::vector<Pose> m_poses;
    std::vector<std::vector<ShapePose>> m_ofShapes;
    /// Zeros, a one in the middle, and zeros. Every full weight is a window on this.
    std::vector<float> m_oneHot;
};

/// Of points with `dimensions` coordinates each: a few that lie furthest out, each in some direction. A linear function
/// is largest, or nearly, at one of these. The first point is always among them.
std::vector<std::uint32_t> findExtremePoints(std::span<const float> points, std::size_t dimensions);

} // namespace tessera::inline subdivision
