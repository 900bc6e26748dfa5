#pragma once

#include "subdivide/selection/face_mask.h"

#include <unordered_map>

namespace tessera::inline subdivision {

/// Where a stamp's right side is. It is upright, or on a top or a bottom face has its top towards the back, and is then
/// turned anticlockwise.
glm::dvec3 rightOn(const glm::dvec3& normal, double degrees);

/// One image, laid on the smooth region around a point. Lengths are the surface's.
class PlacedStamp {
public:
    /// The regions must outlive it. `margin` is how far around the image it clears a pattern away, and no texel is
    /// smaller than `finestTexel`.
    PlacedStamp(const SmoothRegions& regions, const Stamp& stamp, double margin, double finestTexel,
                const JobControl& job);

    /// The faces that it lies on. It has a mask of those, or of some of them, before at() is called.
    [[nodiscard]] ChosenFaces faces() const;
    std::optional<FaceMask> mask;

    struct Value {
        /// Of the image, within the mask.
        double value = 0;
        /// How much of a pattern gives way to it.
        double clearing = 0;
    };
    [[nodiscard]] Value at(std::size_t face, const glm::dvec3& weights) const;

    /// The face's corners, in texels whose centres are whole numbers. Null if it does not lie on the face.
    [[nodiscard]] const glm::dmat3x2* placesOn(std::size_t face) const;
    /// Whether the image or its margin may meet the sub-triangle.
    [[nodiscard]] bool reaches(const SubTriangle& subTriangle) const;
    /// Whether the image is raised at a place, whatever the mask is.
    [[nodiscard]] bool isRaisedAt(const FaceSample& place) const;

    [[nodiscard]] const HeightMap& map() const { return m_map; }
    [[nodiscard]] double width() const { return m_texel * m_map.size.x; }
    [[nodiscard]] double texel() const { return m_texel; }

private:
    void unfold(const FaceSample& centre, double degrees, const JobControl& job);
    [[nodiscard]] double sample(const glm::dvec2& place) const;

    const SmoothRegions& m_regions;
    HeightMap m_map;
    double m_texel = 1;
    /// In texels.
    double m_margin = 0;
    std::optional<FaceSample> m_centre;
    std::unordered_map<std::uint32_t, glm::dmat3x2> m_places;
};

} // namespace tessera::inline subdivision
