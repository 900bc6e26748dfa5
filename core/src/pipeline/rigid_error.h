#pragma once

#include "subdivide/adaptive/base_faces.h"
#include "subdivide/adaptive/measure.h"

namespace tessera::inline pipeline {

/// The measure for vertices that will follow one bone each. A face whose corners follow different bones stretches
/// between them, and a new vertex in it would move with only one. So it may get points only on a side whose ends
/// share their bone, and only that side's error counts.
class RigidError final : public Measure {
public:
    /// The faces and the measure must outlive it. Errors below `noise` are 0.
    RigidError(const BaseFaces& faces, const Measure& onOneBone, float noise);

    /// A bit for each side of the face that joins two bones.
    [[nodiscard]] unsigned sidesBetweenBones(std::size_t face) const { return m_betweenBones[face]; }
    [[nodiscard]] bool anyJoinsBones() const;

    [[nodiscard]] TriangleError estimate(const SubTriangle& subTriangle, float enough) const override;
    [[nodiscard]] TriangleError measure(const SubTriangle& subTriangle) const override;
    [[nodiscard]] bool isSampled() const override { return m_onOneBone.isSampled(); }
    [[nodiscard]] double mostPartsOf(const SubTriangle& subTriangle) const override
    {
        return m_onOneBone.mostPartsOf(subTriangle);
    }

private:
    [[nodiscard]] TriangleError measureFreeSide(const SubTriangle& subTriangle) const;
    /// How far the surface over a straight line of a face is from its chord.
    [[nodiscard]] float bulgeBetween(std::uint32_t face, const FacePoint& start, const FacePoint& end) const;

    const BaseFaces& m_faces;
    const Measure& m_onOneBone;
    float m_noise;
    std::vector<std::uint8_t> m_betweenBones;
};

} // namespace tessera::inline pipeline
