#pragma once

#include "planet_files/sheet_layout.h"

namespace tessera::planet {

/// As PlanetMapOptions::Kind::Flow has it: one image of `size` for each piece of a region, or one for the globe.
/// Water is followed across all of them at once.
std::vector<Image<std::uint16_t>> flowMapsOf(const SheetLayout& layout, const glm::ivec2& size, const JobControl& job);

} // namespace tessera::planet
