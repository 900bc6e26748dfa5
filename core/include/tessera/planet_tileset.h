#pragma once

#include <tessera/planet_files.h>

// A planet as 3D Tiles 1.1, which an engine streams from orbit to the ground. Link with Tessera::formats.

namespace tessera {

struct PlanetTilesetOptions {
    /// Where the ground is refined. Their `tiles` are ignored.
    std::vector<PlanetRegion> regions;
    /// The most metres that the finest tiles may be wrong by. By default each region has 1/5,000 of its longer side.
    std::optional<double> groundError;
    /// How often the cube's faces are split everywhere.
    int globeDepth = 3;
    /// Texels along a tile: a power of 2 from 16 to 1,024.
    int tileSize = 256;
};

struct PlanetTilesetForecast {
    /// Each is a file, and there are four more.
    std::uint64_t tiles = 0;
    /// Only a guess. Plains and the sea take less, and mountains and forests more.
    double bytes = 0;
    /// Of the finest tiles, where the cube's faces are 0.
    int depth = 0;
    /// That of the finest region, if there is any.
    std::optional<double> groundError;
};

struct PlanetTilesetReport {
    /// Those that an earlier run had finished.
    std::uint64_t reusedTiles = 0;
    // These three are of all tiles.
    std::uint64_t triangles = 0;
    std::uint64_t vertices = 0;
    std::uint64_t bytes = 0;
    /// In the tiles that have no children.
    std::uint64_t instances = 0;
    /// The largest geometric error of the finest tiles, in metres.
    double maxError = 0;
    /// It lists the tileset, the folder of its tiles and the page's files.
    WriteReport written;
};

/// It takes well under a second. Throws the OptionError or LimitError that the export would.
[[nodiscard]] PlanetTilesetForecast forecastPlanetTileset(const PlanetOptions& planet,
                                                          const PlanetTilesetOptions& tileset);

/// Writes the tileset as a ".json" file, and makes its folder if need be. Tiles go below STEM-tiles as they finish, and
/// a call with the same planet and options goes on from those that are there. An earlier tileset of that name stays
/// whole until the new one is, and its tiles are then removed. Of `options`, only those on replacing files apply.
/// Throws as writeModel() does.
PlanetTilesetReport exportPlanetTileset(const PlanetOptions& planet, const PlanetTilesetOptions& tileset,
                                        const std::filesystem::path& path, const WriteOptions& options = {},
                                        const JobControl& job = {});

} // namespace tessera
