#pragma once

#include "planet/patches/tile.h"
#include "planet/terrain/terrain.h"

namespace tessera::planet {

struct StitchedTile {
    TerrainTile tile;
    /// As for patchTriangles().
    int stitch = 0;
};

/// Every tile of the uniform planet. Throws OptionError or LimitError.
std::vector<StitchedTile> uniformTiles(const PlanetOptions& options, int resolution);

/// The leaves of the quadtree that has settled around a viewpoint. Throws OptionError or LimitError.
std::vector<StitchedTile> tilesAround(const std::shared_ptr<const Terrain>& terrain, const PlanetViewpoint& viewpoint,
                                      const JobControl& job);

/// Joins tiles that cover the planet into one mesh, closed by index, in the frame that `result` has.
void assemble(const Terrain& terrain, std::span<const StitchedTile> tiles, PlanetMesh& result, const JobControl& job);

} // namespace tessera::planet
