#pragma once

#include "base/files.h"
#include "planet_files/tileset/tile_store.h"

namespace tessera::planet {

/// Writes the tileset of a store that has every tile, piece by piece, and adds the tiles up in the report.
void writeTileset(AtomicFile& file, const Terrain& terrain, const TileTree& tree, TileStore& store,
                  PlanetTilesetReport& report, const JobControl& job);

} // namespace tessera::planet
