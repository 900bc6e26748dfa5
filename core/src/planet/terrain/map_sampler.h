#pragma once

#include "planet/terrain/globe_map.h"

#include <variant>

namespace tessera::planet {

/// Reads the height map or the elevation of a planet as one smooth surface, across its seam and its poles.
class HeightSampler {
public:
    /// Throws OptionError if a height is not finite.
    explicit HeightSampler(const PlanetOptions& options);

    struct Sample {
        /// About −1 to 1 of relief().
        double height;
        /// From 0 on land to 1 where the map has a flat sea in place of its floor.
        double openSea;
    };
    [[nodiscard]] Sample at(const glm::dvec3& direction) const;
    /// 1 on the map, falling to 0 across a rim around a region.
    [[nodiscard]] double shareAt(const glm::dvec3& direction) const;

    /// Whether its heights are metres, to which nothing large may be added.
    [[nodiscard]] bool isTrue() const { return m_isTrue; }
    /// That of the options, or more if the metres need it.
    [[nodiscard]] double relief() const { return m_relief; }
    /// As many as would go round the equator.
    [[nodiscard]] double pixelsAround() const { return m_pixelsAround; }
    [[nodiscard]] double openSeaHeight() const { return heightOf(0); }
    [[nodiscard]] bool hasFlatSea() const { return m_seaUpTo >= 0; }
    /// The share of the map's area that is at the sea's level or below it.
    [[nodiscard]] double drowned() const { return m_drowned; }

private:
    template <class Pixel>
    void fitHeights(const Image<Pixel>& map, const PlanetOptions& options);
    /// Finds the map's resolution, its poles and its sea.
    template <class Pixel>
    void survey(const GlobeMap<Pixel>& map, const PlanetOptions& options);
    template <class Pixel>
    [[nodiscard]] Sample sample(const GlobeMap<Pixel>& map, const glm::dvec3& direction) const;
    [[nodiscard]] double heightOf(double value) const { return value / m_valuesPerRelief + m_heightAtZero; }

    std::variant<GlobeMap<std::uint16_t>, GlobeMap<float>> m_map;
    ElevationMap m_bounds;
    bool m_isTrue;
    double m_relief;
    double m_pixelsAround = 0;
    double m_valuesPerRelief = 32767.5;
    double m_heightAtZero = -1;
    /// Values from 0 to this are a flat sea. Below 0 there is none.
    double m_seaUpTo = -1;
    double m_drowned = 0;
    /// The means of the first row and the last.
    glm::dvec2 m_poles{0};
};

/// Each channel from 0 to 1.
glm::vec3 sampleColor(const GlobeMap<glm::u8vec4>& map, const glm::dvec3& direction);

} // namespace tessera::planet
