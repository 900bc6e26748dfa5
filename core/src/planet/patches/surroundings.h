#pragma once

#include "planet/patches/bintree.h"
#include "planet/terrain/terrain.h"

namespace tessera::planet {

/// How many squares beyond its tile a patch looks for its skyline.
inline constexpr int lookout = patchCells / 2;

/// Of an elevation, from each vertex.
using Sines = std::array<float, patchVertices>;

/// The land in and around a tile, in squares from its first corner, with each coordinate in an array of its own.
struct Surroundings {
    static constexpr int side = patchSide + 2 * lookout;

    Surroundings(const Terrain& terrain, const TerrainTile& tile);

    /// Raises each vertex's sine to that of the land so many half squares away.
    void look(const glm::ivec2& halves, Sines& sines) const;

    std::array<std::array<float, std::size_t{side} * side>, 3> place;
    std::array<std::array<float, std::size_t{side} * side>, 3> up;
};

} // namespace tessera::planet
