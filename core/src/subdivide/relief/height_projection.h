#pragma once

#include "subdivide/relief/round_axis.h"

#include <algorithm>
#include <bitset>

namespace tessera::inline subdivision {

/// Lays a height map on a surface, by one chart or a blend of a few. Places in the map are in texels, whose centres are
/// whole numbers.
class HeightProjection {
public:
    /// The six that are planar look along an axis from its positive end, and then from its negative one.
    enum Chart { FirstPlanar, Round = 6, Uv, ChartCount, NoChart = ChartCount };
    using Charts = std::bitset<ChartCount>;

    /// Where a point is in one chart, if that is known already.
    struct Place {
        int chart = NoChart;
        glm::dvec2 at{0};
    };

    /// The surface must outlive it.
    HeightProjection(const RestSurface& surface, const Displacement& displacement);

    [[nodiscard]] double valueAt(std::size_t face, const RestPoint& restPoint, const Place& known) const;
    [[nodiscard]] glm::dvec2 placeIn(int chart, const RestPoint& restPoint) const;
    /// NoChart unless one covers the whole face by itself.
    [[nodiscard]] int onlyChartOf(std::size_t face) const { return m_onlyCharts[face]; }
    /// For any other face: those that count where the normal is near that one.
    [[nodiscard]] Charts chartsNear(const glm::dvec3& normal) const;
    /// Normals are near if all are within 8° of each other.
    static constexpr double nearCosine = 0.99;
    /// In a chart, as OpenGL's linear filter has it.
    [[nodiscard]] double sample(int chart, glm::dvec2 place) const;

    /// The texels of a row from (x, y) on, as far as they lie together in memory.
    [[nodiscard]] std::span<const float> runAt(int chart, std::int64_t x, std::int64_t y) const
    {
        const glm::bvec2 repeats = m_layouts[chart].repeats;
        const std::int64_t column = indexWithin(x, m_map.size.x, repeats.x);
        const float* first = &m_map.pixels[indexWithin(y, m_map.size.y, repeats.y) * m_map.size.x + column];
        return {first, std::size_t(column == x || repeats.x ? m_map.size.x - column : 1)};
    }

    /// On the surface, along a row and down a column. It is infinite if the chart does not vary over the face.
    [[nodiscard]] glm::dvec2 texelSize(std::size_t face, int chart) const;
    [[nodiscard]] double usualTexelSize() const { return m_usualTexelSize; }
    /// After how many texels the round chart is back where it started.
    [[nodiscard]] double circumference() const { return m_circumference; }
    /// The share of its usual width that a texel of the round chart has, as it narrows towards the axis.
    [[nodiscard]] double narrowingAt(const glm::dvec3& position) const;

    [[nodiscard]] bool usesTexCoords(std::size_t face) const
    {
        return m_mapping == HeightMapping::Uv && m_surface[face].hasTexCoords;
    }

private:
    using Shares = std::array<double, ChartCount>;

    /// From a chart's own coordinates to texels.
    struct ChartTransform {
        glm::dvec2 scale{1};
        glm::dvec2 shift{0};
        /// An image that is laid on once is clamped, so that its borders do not take on the opposite ones.
        glm::bvec2 repeats{true};
    };

    static std::int64_t indexWithin(std::int64_t index, std::int64_t count, bool repeats)
    {
        if (index >= 0 && index < count)
            return index;
        return repeats ? (index % count + count) % count : std::clamp<std::int64_t>(index, 0, count - 1);
    }

    void lay(std::optional<double> tile);
    void layTexCoords(std::optional<double> tile);
    void layRound(std::optional<double> tile);
    void layPlanar(double tile);
    [[nodiscard]] ChartTransform centred(const glm::dvec2& extent, const glm::dvec2& tile) const;
    /// Of the box round the surface, with the axis upright.
    [[nodiscard]] glm::dvec3 turnedSize() const;
    /// They are not scaled to sum to 1.
    [[nodiscard]] Shares sharesAt(const glm::dvec3& normal, double threshold) const;
    [[nodiscard]] double sampleRound(const glm::dvec2& place, const glm::dvec3& position) const;
    [[nodiscard]] int findOnlyChart(std::size_t face) const;

    const RestSurface& m_surface;
    HeightMap m_map;
    HeightMapping m_mapping;
    RoundAxis m_axis;
    double m_radius = 1;
    double m_circumference = 0;
    double m_usualTexelSize = 1;
    std::array<ChartTransform, ChartCount> m_layouts;
    Buffer<std::uint8_t> m_onlyCharts;
};

} // namespace tessera::inline subdivision
