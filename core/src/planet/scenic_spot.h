#pragma once

#include "planet/terrain.h"

namespace tessera::planet {

struct ScenicSpot {
    /// Latitude and longitude.
    glm::dvec2 place{0};
    double heading = 0;
};

/// An open meadow away from the poles, facing high peaks. If all is sea, any place.
ScenicSpot findScenicSpot(const Terrain& terrain, const JobControl& job);

} // namespace tessera::planet
