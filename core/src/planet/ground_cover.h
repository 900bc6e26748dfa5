#pragma once

#include "planet/patches/tile_samples.h"

namespace tessera::planet {

/// A plant or a stone, as its patch keeps it.
struct Planted {
    /// Its place is from the middle of the patch's bounds.
    GroundCover cover;
    /// The nearest one.
    std::uint16_t vertex;
    /// How far off it shows, of 255 for as far as its patch is sure to be there.
    std::uint8_t reach;
};

inline constexpr std::size_t mostPlanted = std::size_t{4} * patchCells * patchCells;

bool bearsCover(const Terrain& terrain, const TerrainTile& tile);
/// The most that shows above the ground at that distance from a camera.
double tallestCoverAt(const Terrain& terrain, const PlanetCamera& camera, double distance);

/// Trees belong to one level of the quadtree, shrubs to a finer one and grass to a finer still, so each is there just
/// as far off as it shows. `samples` are those of the patch's texture, and its tile must bear cover.
std::vector<Planted> plant(const Terrain& terrain, const TerrainPatch& patch, const TileSamples& samples, int density);

/// Adds what a camera sees of one patch's cover. `morph` is how far the patch has come in.
void gatherCover(const Terrain& terrain, const TerrainPatch& patch, float morph, const PlanetCamera& camera,
                 const glm::dvec3& sun, std::vector<GroundCover>& seen);

} // namespace tessera::planet
