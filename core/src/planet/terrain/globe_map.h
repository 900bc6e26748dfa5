#pragma once

#include <tessera/planet.h>

namespace tessera::planet {

/// A map laid on the globe, which can be read past its edges. For std::uint16_t, float and glm::u8vec4.
template <class Pixel>
class GlobeMap {
public:
    /// Only the edges of `bounds` are used.
    explicit GlobeMap(Image<Pixel> map, const ElevationMap& bounds = {});

    [[nodiscard]] const glm::ivec2& size() const { return m_map.size; }
    /// In pixels, whose centres are whole numbers.
    [[nodiscard]] glm::dvec2 pixelOf(const glm::dvec2& place) const
    {
        const double east = place.y - m_centre.y;
        return glm::dvec2(0.5 + (east - 360 * std::nearbyint(east / 360)) / m_span.y,
                          0.5 - (place.x - m_centre.x) / m_span.x) *
                   glm::dvec2(m_map.size) -
               0.5;
    }
    [[nodiscard]] double latitudeOf(int row) const
    {
        return m_centre.x + m_span.x * (0.5 - (row + 0.5) / m_map.size.y);
    }

    [[nodiscard]] Pixel at(int x, int y) const
    {
        if (x < 0 || y < 0 || x >= m_map.size.x || y >= m_map.size.y)
            bringInside(x, y);
        return m_rows[std::size_t(y)][x];
    }

private:
    /// Past a pole, a column goes on down the other side of the globe. Past a region's edge, the map is mirrored.
    void bringInside(int& x, int& y) const;
    void smoothPolarRows();

    Image<Pixel> m_map;
    /// Latitude and longitude.
    glm::dvec2 m_centre;
    glm::dvec2 m_span;
    bool m_goesRound;
    /// Each is in the map, or in `m_polar`.
    std::vector<const Pixel*> m_rows;
    std::shared_ptr<Pixel[]> m_polar;
};

} // namespace tessera::planet
