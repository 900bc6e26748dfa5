#pragma once

#include "planet/tectonic/river_network.h"

namespace tessera::planet {

/// A block of a river network, with the sizes that its level has.
struct RiverBlock {
    RiverBlock(const RiverNetwork& network, int level, const GridCell& place)
        : geography(network.geography), level(level), place(place), across(network.blocksAcross(level)),
          cellWidth(cellMetres(level)), metresPerRadian(float(geography.metresPerRadian()))
    {
    }

    const Geography& geography;
    int level;
    GridCell place;
    /// How many blocks lie along a face.
    int across;
    /// In metres.
    float cellWidth;
    float metresPerRadian;
};

} // namespace tessera::planet
