#pragma once

#include "planet/ground_cover.h"
#include "planet/patches/bintree.h"

namespace tessera::planet {

struct PatchNotes {
    /// Of each vertex, unless the face ends early.
    Buffer<VertexError> errors;
    /// As Horizons::far.
    Buffer<std::int16_t> farHorizons;
    std::vector<Planted> planted;
};

inline constexpr int densestTexture = 4;

std::size_t largestPatchBytes(const PlanetOptions& options);
std::size_t bytesOf(const TerrainPatch& patch);

/// How far one vertex has morphed, which on an edge the neighbour has a say in. terrain.vert does the same.
inline float morphOf(const PlacedPatch& placed, int vertex)
{
    const glm::ivec2 at = gridOf(vertex);
    return at.x == 0            ? placed.edgeMorph[0]
           : at.x == patchCells ? placed.edgeMorph[1]
           : at.y == 0          ? placed.edgeMorph[2]
           : at.y == patchCells ? placed.edgeMorph[3]
                                : placed.morph;
}

/// The texture gets as many texels to a square as will show, but at most `density`; with 0 it is only measured.
/// Without its parent, only near land casts shadows on it.
TerrainPatch makePatch(const Terrain& terrain, const TerrainTile& tile, int density,
                       const TerrainPatch* parent = nullptr);

} // namespace tessera::planet
