#pragma once

#include "planet/terrain/terrain.h"

#include <tessera/planet_stream.h>

namespace tessera::planet {

ScenicSpot findScenicSpot(const Terrain& terrain, const JobControl& job);

} // namespace tessera::planet
