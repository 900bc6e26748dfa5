#pragma once

#include "subdivide/adaptive/base_faces.h"
#include "subdivide/adaptive/measure.h"

namespace tessera::inline subdivision {

/// How thin a sub-triangle may be. Long thin ones fit a cylinder with the fewest, so the floor is no higher than the
/// input calls for: a share of its first-percentile angle. Lengths and angles are those on the flat faces, since a
/// smooth surface may have cusps where every angle is small.
class AngleFloor {
public:
    AngleFloor(const BaseFaces& faces, double share);

    [[nodiscard]] bool holdsAnyBack() const { return m_squaredSine > 0; }

    /// 1 if the sub-triangle is wide enough, and towards 0 the thinner it is.
    [[nodiscard]] float widthOf(const SubTriangle& subTriangle) const;

    /// Of the sub-triangle's three edges, in a unit that all faces share.
    [[nodiscard]] glm::vec3 squaredLengthsOf(const SubTriangle& subTriangle) const;

    /// Of the diagonal from a quad's first corner to its third.
    [[nodiscard]] bool isDelaunay(std::uint32_t face, const std::array<FacePoint, 4>& quad) const;

private:
    [[nodiscard]] std::array<glm::vec2, 3> edgesOf(const SubTriangle& subTriangle) const;

    /// For each face, from its coordinates to a plane.
    Buffer<glm::mat2> m_toPlane;
    float m_squaredSine = 0;
};

} // namespace tessera::inline subdivision
