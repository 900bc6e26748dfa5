#pragma once

#include "planet_files/height_error.h"

namespace tessera::planet {

/// The line between land and water in a tile's maps. As a measure, it is how far a triangle would put that line out of
/// place, in metres, or the triangle's height error if that is more.
class Shore final : public Measure {
public:
    /// `toCoast` is as bakeMaterials() fills it, for a square of `side` texels that are each so many metres wide.
    Shore(std::span<const float> toCoast, int side, double texel);

    /// Before it measures. `heights` must outlive that. An error above `maxError` may be less than the largest.
    void include(const HeightError& heights, double maxError)
    {
        m_heights = &heights;
        m_maxError = maxError;
    }

    [[nodiscard]] TriangleError estimate(const SubTriangle& subTriangle, float /*enough*/) const override
    {
        return measure(subTriangle);
    }
    [[nodiscard]] TriangleError measure(const SubTriangle& subTriangle) const override;
    [[nodiscard]] bool isSampled() const override { return true; }

    /// Cuts a mesh along the line, and returns its land and its water. `points` says where each vertex is on the sheet.
    [[nodiscard]] std::array<Mesh, 2> split(Mesh mesh, std::span<const glm::dvec2> points) const;

private:
    [[nodiscard]] TriangleError measureEvery(int stride, const SubTriangle& subTriangle) const;
    /// About the texels to the line, and below 0 on water.
    [[nodiscard]] float distanceAt(int x, int y) const
    {
        return m_distances[std::size_t(std::min(y, m_steps)) * (m_steps + 1) + std::min(x, m_steps)];
    }
    [[nodiscard]] float distanceAt(const glm::dvec2& inGrid) const;

    const HeightError* m_heights = nullptr;
    double m_maxError = HUGE_VAL;
    int m_steps;
    double m_texel;
    Buffer<float> m_distances;
    bool m_isOnTile;
};

} // namespace tessera::planet
