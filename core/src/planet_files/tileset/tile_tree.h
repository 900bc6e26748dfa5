#pragma once

#include "planet_files/sheet_layout.h"

#include <tessera/planet_tileset.h>

namespace tessera::planet {

/// Which tiles a tileset has. It follows from the options alone, so it is known before any is made, and is never
/// stored.
class TileTree {
public:
    /// A tile of the quadtree, or nothing for the root, which is the whole globe.
    using Place = std::optional<TerrainTile>;

    /// Throws OptionError.
    TileTree(const PlanetOptions& planet, PlanetTilesetOptions tileset);

    [[nodiscard]] std::vector<TerrainTile> childrenOf(const Place& place) const;
    /// Parents first, and always in the same order.
    void forEach(const std::function<void(const Place&)>& visit, const Place& from = {}) const;

    /// The widest that a texel is at a level, in metres. The root's level is −1.
    [[nodiscard]] double texelAt(int level) const;
    /// Of the finest tiles.
    [[nodiscard]] int depth() const { return m_depth; }
    /// That of the finest region, if there is any.
    [[nodiscard]] std::optional<double> groundError() const { return m_groundError; }
    [[nodiscard]] const PlanetTilesetOptions& options() const { return m_options; }

private:
    [[nodiscard]] bool isSplit(const TerrainTile& tile) const;

    PlanetTilesetOptions m_options;
    double m_radius;
    std::optional<double> m_groundError;
    /// Of each region.
    std::vector<int> m_depths;
    int m_depth = 0;
};

/// The error that a tile is allowed, in texels. Coasts and colours are no surer than this, however flat the ground.
inline constexpr double errorInTexels = 0.5;

} // namespace tessera::planet
