#pragma once

#include "planet/terrain/noise.h"

#include <span>
#include <vector>

namespace tessera::planet {

/// How cloudy each point is before the clouds drift, about ±1.
std::vector<NoiseBlock> cloudinessAt(std::uint32_t seed, std::span<const PointBlock> blocks);

} // namespace tessera::planet
