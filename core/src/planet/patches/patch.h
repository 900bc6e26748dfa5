#pragma once

#include "planet/ground_cover.h"
#include "planet/patches/bintree.h"

namespace tessera::planet {

/// How much of what only a picture needs has been made.
enum class Finish : std::uint8_t {
    /// A blurred texture, and no shadows or plants.
    Draft,
    /// It has the horizons that its children need, and its plants.
    Shaded,
    Full,
};

/// What hides what is decided for blocks of so many squares a side.
inline constexpr int blockCells = 8;
inline constexpr int blocksAcrossPatch = patchCells / blockCells;

struct PatchNotes {
    Finish finish = Finish::Draft;
    /// The texels to a square that it has when it is finished.
    int density = 0;
    /// The lowest and highest vertex of each block, above TerrainPatch::lowest.
    std::array<glm::vec2, std::size_t{blocksAcrossPatch} * blocksAcrossPatch> blockHeights{};
    /// Of each vertex, unless the face ends early.
    Buffer<VertexError> errors;
    /// As Horizons::far.
    Buffer<std::uint8_t> farHorizons;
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

/// A draft, whose texture is to get as many texels to a square as will show, but at most `density`. With 0 it is only
/// measured. It morphs from its parent's triangles.
TerrainPatch draftPatch(const Terrain& terrain, const TerrainTile& tile, int density,
                        const TerrainPatch* parent = nullptr);

/// The most that finishPatch() adds.
std::size_t bytesToFinish(const Terrain& terrain, const TerrainPatch& patch);

/// The parent must be no draft, and without one only near land casts shadows.
TerrainPatch finishPatch(const Terrain& terrain, TerrainPatch patch, Finish finish,
                         const TerrainPatch* parent = nullptr);

/// What finishPatch() plants on a tile that bears cover, with places from the planet's centre.
std::vector<std::pair<glm::dvec3, GroundCover>> coverOn(const Terrain& terrain, const TerrainTile& tile);

} // namespace tessera::planet
