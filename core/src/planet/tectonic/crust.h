#pragma once

#include "planet/tectonic/cube_grid.h"

#include <tessera/planet.h>

// The generator works in metres on a planet whose cells are as wide as the Earth's would be. The result is then scaled
// to the radius and the relief.

namespace tessera::planet {

inline constexpr float baseCellMetres = 39'000;
inline constexpr double reliefMetres = 8'920;
/// How far land of steepness 1 stands above its large rivers, on the whole.
inline constexpr float meanRise = 2'000;

/// The land before rivers have cut it, with a value for each cell.
struct Crust {
    /// Where large rivers would lie, or the floor of the sea.
    std::vector<float> floor;
    /// Of the valleys that are to be cut, from 0 to about 1 in a young range.
    std::vector<float> steepness;
    /// From 0 to 1 on high, flat land.
    std::vector<float> tableland;
    /// Two patterns of regions, about ±1, that decide between kinds of land and between wet and dry.
    std::vector<float> variety;
    std::vector<float> dampness;
    std::vector<std::uint8_t> isSea;

    [[nodiscard]] float meanHeight(std::size_t cell) const { return floor[cell] + meanRise * steepness[cell]; }
};

Crust makeCrust(const CubeGrid& grid, const PlanetOptions& options);

} // namespace tessera::planet
