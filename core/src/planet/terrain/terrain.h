#pragma once

#include "planet/options.h"
#include "planet/terrain/land.h"
#include "planet/terrain/palette.h"

#include <tessera/diagnostic.h>

#include <mutex>
#include <optional>

namespace tessera::planet {

/// The size of a planet's finest detail, in metres.
inline double finestDetailOf(const PlanetOptions& options)
{
    return std::max(std::min(0.01, options.radius * 1e-5), options.radius * 1e-9);
}

/// A planet's true surface.
class Terrain {
    // First, as `options` depends on it.
    std::optional<HeightSampler> m_map;

public:
    /// A benchmark passes another `noise`.
    explicit Terrain(const PlanetOptions& options, NoiseKernel noise = simplexNoise);
    Terrain(const Terrain&) = delete;
    Terrain& operator=(const Terrain&) = delete;

    /// Leaves out octaves above `finest` cells to a radian. Patches must take them all where they meet.
    void sample(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest = HUGE_VAL) const;

    /// The true heights of points that are far apart, and that other patches will ask for too.
    void sampleShared(std::span<const glm::dvec3> directions, std::span<double> heights) const;

    /// From the centre to the ground, or to the sea above it, in metres.
    [[nodiscard]] double radiusOf(double height) const
    {
        return options.radius * (1 + options.relief * std::max(height, options.seaLevel));
    }
    [[nodiscard]] double radiusAt(const glm::dvec3& direction) const;

    /// Whether a direction is not wholly on a regional map.
    [[nodiscard]] bool isOffRegion(const glm::dvec3& direction) const
    {
        return m_surroundings && m_map->shareAt(direction) < 1;
    }
    /// Of the colour map, which there must be.
    [[nodiscard]] glm::vec3 colorAt(const glm::dvec3& direction) const { return sampleColor(*m_colors, direction); }
    /// For the vertices of a grid with that spacing: all the detail, unless that would be slow and could not show.
    [[nodiscard]] double finestFor(double spacing) const
    {
        return spacing > m_land->widestSpacing() ? 0.8 / spacing : HUGE_VAL;
    }
    /// Of the finest noise, in cells to a radian.
    [[nodiscard]] double finestFrequency() const { return std::min(given.radius / finestDetail / 3, 4e8); }
    [[nodiscard]] const Land& land() const { return *m_land; }
    [[nodiscard]] const Diagnostics& warnings() const { return m_warnings; }

    const PlanetOptions given;
    /// As optionsInForce() makes them.
    const PlanetOptions options;
    /// Of the largest mountains, in cells to a radian.
    const double mountainFrequency;
    const double finestDetail;
    /// What stands for a metre in the size of plants and strata, which on a small planet is less.
    const double metre;
    const Palette palette;

private:
    void sampleRegion(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const;

    std::unique_ptr<const Land> m_land;
    std::optional<GlobeMap<glm::u8vec4>> m_colors;
    /// The land around a regional map.
    std::unique_ptr<const Terrain> m_surroundings;
    Diagnostics m_warnings;
    mutable std::mutex m_sharing;
    /// Directions with their heights, placed by a hash.
    mutable std::vector<glm::dvec4> m_shared;
};

} // namespace tessera::planet
