#pragma once

#include "planet/tectonic/tectonic_land.h"

#include <tessera/planet_stream.h>

namespace tessera::planet {

/// An open bank that looks along its river at high mountains, if the planet has one.
std::optional<ScenicSpot> findRiverside(const Terrain& terrain, const TectonicLand& land, const JobControl& job);

} // namespace tessera::planet
