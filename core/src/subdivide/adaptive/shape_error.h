#pragma once

#include "subdivide/adaptive/face_poses.h"
#include "subdivide/adaptive/measure.h"
#include "subdivide/adaptive/triangulation.h"

namespace tessera::inline subdivision {

struct SamplePattern;

/// The distance between a flat triangle and the surface, in the pose in which it is largest.
class ShapeError final : public Measure {
public:
    using Positions = std::array<glm::vec3, 3>;

    ShapeError(const BaseFaces& faces, const JobControl& job);

    [[nodiscard]] TriangleError estimate(const SubTriangle& subTriangle, float enough) const override;
    [[nodiscard]] TriangleError measure(const SubTriangle& subTriangle) const override
    {
        return measure(subTriangle, nullptr);
    }

    /// For a triangle whose corners need not be on the surface. They are given as Surface::locate() would, or as null
    /// if they are on it.
    [[nodiscard]] TriangleError measure(const SubTriangle& subTriangle, const Positions* positions) const;

    /// Up to this, an error could be only rounding, somewhere in the model.
    [[nodiscard]] float noise() const;

    struct OtherPoses {
        /// For each triangle. It stays empty if there are no other poses.
        Buffer<TriangleError> triangleErrors;
        /// As they were when each was measured.
        std::vector<std::size_t> trianglesOfFaces;
    };
    [[nodiscard]] bool hasOtherPoses() const { return m_poses.hasOthers(); }
    /// Brings `found` up to date with the errors in the poses that measure() passes over. `job` shows no progress.
    void measureOtherPoses(const Triangulation& mesh, OtherPoses& found, const JobControl& job) const;

private:
    /// Squared distances in units of the noise, in which they fit a float for a model of any size.
    [[nodiscard]] Lanes sample(const SubTriangle& subTriangle, std::span<const FacePose> poses,
                               const SamplePattern& pattern, const Positions* positions, float enough) const;
    [[nodiscard]] float errorOf(const SubTriangle& subTriangle, float squared) const;
    [[nodiscard]] float noiseOf(const SubTriangle& subTriangle) const
    {
        return m_noise[m_faces[subTriangle.face].group];
    }

    const BaseFaces& m_faces;
    FacePoses m_poses;
    /// For each half-edge of each face: how much a drift across it counts. See findFoldSines().
    Buffer<float> m_folds;
    /// For each group.
    std::vector<float> m_noise;
};

} // namespace tessera::inline subdivision
