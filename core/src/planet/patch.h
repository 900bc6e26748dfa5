#pragma once

#include "planet/terrain.h"
#include "planet/tile.h"

namespace tessera::planet {

inline constexpr int densestTexture = 4;
inline constexpr std::size_t largestPatchBytes =
    sizeof(TerrainPatch) + sizeof(PatchVertex) * patchSide * patchSide +
    8 * (densestTexture * patchCells + 1) * (densestTexture * patchCells + 1);

inline std::size_t bytesOf(const TerrainPatch& patch)
{
    return sizeof patch + std::span(patch.vertices).size_bytes() + std::span(patch.texels).size_bytes();
}

/// The texture gets as many texels to a square as will show, but at most `density`; with 0 it is only measured.
TerrainPatch makePatch(const Terrain& terrain, const TerrainTile& tile, int density);

} // namespace tessera::planet
