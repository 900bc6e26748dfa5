#pragma once

#include "planet_files/tileset/tile_tree.h"

namespace tessera::planet {

/// A tile's mesh has its origin on the ground at its middle, with +Y up there, so that floats keep their precision.
/// The root's is at the planet's centre, and is turned so that 3D Tiles has longitude 0 at +X and north at +Z.
MeshFrame frameOf(const Terrain& terrain, const TileTree::Place& place);

struct TileContent {
    /// Its nodes are "land", "water", "skirt" and one for each kind of cover, as far as it has those.
    Model model;
    /// How far its ground and its shore lie from the true ones, in metres.
    double error = 0;
};

TileContent makeContent(const Terrain& terrain, const TileTree& tree, const TileTree::Place& place,
                        const JobControl& job);

/// Whether the finest tiles are fine enough to carry the cover of a level of the quadtree.
inline bool carriesCover(const TileTree& tree, int level)
{
    return tree.depth() >= level - 1;
}

} // namespace tessera::planet
