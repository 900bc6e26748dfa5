#pragma once

#include "planet/terrain/noise.h"

#include <tessera/planet.h>

#include <span>

namespace tessera::planet {

/// The land in one direction.
struct Ground {
    /// From −1 to 1 of the relief. Under the sea it is the floor's, and on a river or a lake the water's.
    double height = 0;
    /// Two patterns for colouring by, each about ±1: one of regions, and one of every size. On Tectonic, the
    /// first is the rain, as findRain() has it.
    float moisture = 0;
    float grain = 0;
    /// As HeightSampler::Sample has it.
    float openSea = 0;

    // The rest is known only where the land is weathered.
    /// The grain in three bands, each about ±1: the size of woods, of trees and of stones.
    float woods = 0;
    float crowns = 0;
    float speckle = 0;
    /// From −1 in a gully to 1 on a ridge.
    float ridge = 0;
    /// From 0 on plains to 1 in a range.
    float rugged = 0;
    /// From 0 to 1 in a sea of sand.
    float dunes = 0;
    /// The rise over the run of the hillside, whatever the size of the grid.
    float steepness = 0;

    // And these only where it has rivers.
    /// Radians to the bank of the nearest river or lake, and below 0 on it. It is capped some way off.
    float toWater = 1;
    /// Half the width of that water.
    float waterWidth = 0;
    /// How far the detail that was left out may move the height. This one is a fraction of the relief.
    float leftOut = 0;
};

/// A generator of terrain.
class Land {
public:
    Land() = default;
    Land(const Land&) = delete;
    Land& operator=(const Land&) = delete;
    virtual ~Land() = default;

    /// As Terrain::sample(), for at most `blockSize` points.
    virtual void sample(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const = 0;
    /// Points further apart than this, in radians, share too little work to be worth all their detail.
    [[nodiscard]] virtual double widestSpacing() const { return HUGE_VAL; }
    /// About the solid angle of the land that drains into the nearest river, or 0 if it has no rivers.
    [[nodiscard]] virtual double catchmentAt(const glm::dvec3& /*direction*/) const { return 0; }
};

/// Whether a preset has eroded land, the ground of biome.cpp, and plants.
inline bool isWeathered(PlanetPreset preset)
{
    return preset == PlanetPreset::Terran || preset == PlanetPreset::Desert || preset == PlanetPreset::Tectonic;
}

/// Bends what lies beyond ±0.8 so that it never passes ±1.
inline double softLimit(double height)
{
    const double beyond = std::abs(height) - 0.8;
    return beyond <= 0 ? height : std::copysign(0.8 + beyond / (1 + 5 * beyond), height);
}

} // namespace tessera::planet
