#pragma once

#include "occlusion/posed_scene.h"

namespace tessera::inline occlusion {

/// The least-squares problem of one triangle: which values at its corners best match its visible samples?
/// It is in shade, which is 1 − open, so that what nothing shades comes out as exactly open.
struct TriangleSamples {
    void add(const glm::vec3& weights, float area, float shade)
    {
        squares += weights * weights * area;
        products += weights * glm::vec3(weights.y, weights.z, weights.x) * area;
        shades += weights * shade * area;
    }

    glm::vec3 squares{0};
    /// Of each corner's weight and the next one's.
    glm::vec3 products{0};
    glm::vec3 shades{0};
};

/// The vertices that get one value: those at one place whose normals nearly agree. So seams do not show.
class Wedges {
public:
    explicit Wedges(const PosedScene& posedScene);

    [[nodiscard]] std::uint32_t size() const { return std::uint32_t(nextAtPlace.size()); }
    /// Corner 3t + k is corner k of triangle t.
    [[nodiscard]] std::span<const std::uint32_t> cornersAt(std::uint32_t wedge) const
    {
        return std::span(m_corners).subspan(m_firstCorner[wedge], m_firstCorner[wedge + 1] - m_firstCorner[wedge]);
    }

    Buffer<std::uint32_t> ofVertices;
    /// The wedges at one place form a ring.
    Buffer<std::uint32_t> nextAtPlace;

private:
    Buffer<std::uint32_t> m_corners;
    Buffer<std::uint32_t> m_firstCorner;
};

/// How open each vertex must be for the interpolated values to match the samples best (Kavan, Bargteil and Sloan,
/// "Least Squares Vertex Baking", 2011). A buried vertex continues the visible surface beside it.
Buffer<float> fitVertices(const PosedScene& posedScene, const Wedges& wedges, std::span<const TriangleSamples> samples,
                          const JobControl& job);

} // namespace tessera::inline occlusion
