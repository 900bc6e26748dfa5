#pragma once

#include "planet/bintree.h"
#include "planet/terrain.h"

namespace tessera::planet {

struct PatchNotes {
    /// Of each vertex, unless the face ends early.
    Buffer<VertexError> errors;
};

inline constexpr int densestTexture = 4;
inline constexpr std::size_t largestPatchBytes =
    sizeof(TerrainPatch) + (sizeof(PatchVertex) + sizeof(VertexError)) * patchVertices +
    8 * (densestTexture * patchCells + 1) * (densestTexture * patchCells + 1);

inline std::size_t bytesOf(const TerrainPatch& patch)
{
    return sizeof patch + (sizeof(PatchVertex) + sizeof(VertexError)) * patch.vertices.size() +
           std::span(patch.texels).size_bytes();
}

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
TerrainPatch makePatch(const Terrain& terrain, const TerrainTile& tile, int density);

} // namespace tessera::planet
