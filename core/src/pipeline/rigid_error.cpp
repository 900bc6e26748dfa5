#include "pipeline/rigid_error.h"

#include "mesh/vertices.h"

#include <algorithm>

namespace tessera::inline pipeline {

RigidError::RigidError(const BaseFaces& faces, const Measure& onOneBone, float noise)
    : m_faces(faces), m_onOneBone(onOneBone), m_noise(noise), m_betweenBones(faces.size())
{
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const Mesh& mesh = faces.meshOf(face);
        const glm::uvec3 corners = faces.verticesOf(face);
        for (int side = 0; side < 3; ++side) {
            if (leadingBoneOf(mesh, corners[side]) != leadingBoneOf(mesh, corners[(side + 1) % 3]))
                m_betweenBones[face] |= std::uint8_t(1U << side);
        }
    }
}

bool RigidError::anyJoinsBones() const
{
    return std::ranges::any_of(m_betweenBones, [](std::uint8_t sides) { return sides != 0; });
}

TriangleError RigidError::estimate(const SubTriangle& subTriangle, float enough) const
{
    return m_betweenBones[subTriangle.face] == 0 ? m_onOneBone.estimate(subTriangle, enough)
                                                 : measureFreeSide(subTriangle);
}

TriangleError RigidError::measure(const SubTriangle& subTriangle) const
{
    return m_betweenBones[subTriangle.face] == 0 ? m_onOneBone.measure(subTriangle) : measureFreeSide(subTriangle);
}

TriangleError RigidError::measureFreeSide(const SubTriangle& subTriangle) const
{
    for (int side = 0; side < 3; ++side) {
        const FacePoint& start = subTriangle.corners[side];
        const FacePoint& end = subTriangle.corners[(side + 1) % 3];
        const int under = edgeUnder((start + end) / 2.0F);
        if (under < 0 || (m_betweenBones[subTriangle.face] >> under & 1) != 0)
            continue;
        const float bulge = bulgeBetween(subTriangle.face, start, end);
        return {bulge > m_noise ? bulge : 0, edgeMidpoint(side)};
    }
    return {};
}

float RigidError::bulgeBetween(std::uint32_t face, const FacePoint& start, const FacePoint& end) const
{
    constexpr int last = Lanes::count - 1;
    FacePoints points;
    for (int lane = 0; lane <= last; ++lane) {
        const FacePoint point = start + (end - start) * (float(lane) / last);
        points.u[lane] = point.x;
        points.v[lane] = point.y;
    }
    // Both ends follow one bone, so the bulge is the same in every pose.
    const Vectors curve = m_faces.surfaceOf(face).locate(m_faces[face].inGroup, points);
    const glm::vec3 scale = m_faces.groupOf(face).scale;
    const glm::vec3 along = unitOr((curve[last] - curve[0]) * scale, glm::vec3(0));
    float bulge = 0;
    for (int lane = 1; lane < last; ++lane)
        bulge = std::max(bulge, glm::length(glm::cross((curve[lane] - curve[0]) * scale, along)));
    return bulge;
}

} // namespace tessera::inline pipeline
