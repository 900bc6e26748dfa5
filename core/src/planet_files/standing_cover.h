#pragma once

#include "planet_files/sheet_layout.h"

namespace tessera::planet {

/// A plant or a stone, with its foot on the true surface.
struct StandingCover {
    glm::dvec3 direction;
    double radius;
    GroundCover cover;
};

inline std::string_view nameOf(GroundCover::Kind kind)
{
    return std::array{"conifer", "broadleaf", "shrub", "grass", "rock"}[std::size_t(kind)];
}

/// The levels of the quadtree whose patches bear trees with outcrops, and shrubs with boulders. Empty on a bare planet.
std::vector<int> coverLevelsOf(const Terrain& terrain);

/// What the patches of one of those levels put on a tile of any level.
std::vector<StandingCover> coverWithin(const Terrain& terrain, const TerrainTile& tile, int level);

} // namespace tessera::planet
