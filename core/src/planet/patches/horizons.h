#pragma once

#include "planet/patches/tile.h"
#include "planet/terrain/terrain.h"

namespace tessera::planet {

/// The skyline from each vertex of a patch.
struct Horizons {
    /// As TerrainPatch::horizons.
    Buffer<glm::u8vec2> whole;
    /// Its sines again, for only that land which the patch's children do not look at themselves.
    Buffer<std::uint8_t> far;
};

/// It looks half a patch's width around the tile, and takes what lies beyond from its parent's `far`, if it has one.
Horizons findHorizons(const Terrain& terrain, const TerrainTile& tile, std::span<const std::uint8_t> parentsFar,
                      bool onlyFar);

/// The sine of the skyline's elevation from a vertex, for those of TerrainTile::bearingsOf().
float horizonAt(const TerrainPatch& patch, int vertex, const glm::vec4& bearings);

} // namespace tessera::planet
