#pragma once

#include "planet/tectonic/crust.h"

#include <numbers>

namespace tessera::planet {

/// What changes only over tens of kilometres.
struct Region {
    /// The mean, in metres.
    float height = 0;
    /// As Crust and findRain() have them.
    float steepness = 0;
    float rain = 0;
    /// From 0 to 1 where a hard bed caps the land, and the height of that bed.
    float mesas = 0;
    float caprock = 0;
    /// From 0 to 1 in a sea of sand.
    float dunes = 0;

    Region operator+(const Region& other) const
    {
        return {height + other.height, steepness + other.steepness, rain + other.rain,
                mesas + other.mesas,   caprock + other.caprock,     dunes + other.dunes};
    }
    Region operator*(float by) const
    {
        return {height * by, steepness * by, rain * by, mesas * by, caprock * by, dunes * by};
    }
};

/// A point of the drainage tree. Each cell has one.
struct RiverNode {
    glm::vec3 place{0};
    float height = 0;
    /// The rain that it gathers, in square kilometres of land with a rain of 1.
    float flow = 0;
    /// The cell that it drains into, which is no higher. At the bottom of the sea that is its own.
    std::uint32_t receiver = 0;
    bool isLake = false;
};

/// The whole planet on a coarse grid: its continents, ranges, rain and large rivers.
struct Geography {
    explicit Geography(const PlanetOptions& options);

    [[nodiscard]] Region regionAt(const FacePoint& point) const { return grid.interpolate<Region>(regions, point); }
    [[nodiscard]] double metresPerRadian() const { return double(baseCellMetres) * grid.side / (std::numbers::pi / 2); }

    std::uint32_t seed;
    CubeGrid grid;
    std::vector<Region> regions;
    std::vector<RiverNode> nodes;
};

/// The share of a rain that runs off in rivers, times that rain.
inline float runoffOf(float rain)
{
    return std::max(rain - 0.22F, 0.02F * rain);
}

} // namespace tessera::planet
