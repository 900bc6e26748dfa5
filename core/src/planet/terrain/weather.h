#pragma once

#include "planet/terrain/noise.h"

namespace tessera::planet {

/// How cloudy each point is before the clouds drift, about ±1.
NoiseBlock cloudinessAt(std::uint32_t seed, const PointBlock& points);

} // namespace tessera::planet
