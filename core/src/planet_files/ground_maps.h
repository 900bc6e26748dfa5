#pragma once

#include "planet_files/pictures.h"

namespace tessera::planet {

/// As PlanetMapOptions::Kind::Splat has them.
std::array<RgbaImage, 2> splatMapsOf(const Terrain& terrain, const MapGrid& mapGrid, const JobControl& job);

/// The share of each pixel that is water, of 255.
Image<std::uint8_t> waterMapOf(const Terrain& terrain, const MapGrid& mapGrid, const JobControl& job);

} // namespace tessera::planet
