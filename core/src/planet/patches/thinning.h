#pragma once

#include "planet/patches/patch.h"

namespace tessera::planet {

/// As PlanetStream::thin(), given all the stream's `leaves`. Throws OptionError if one in `wanted` is none of them.
ThinnedPatches thin(std::span<const PlacedPatch> leaves, std::span<const PlacedPatch> wanted,
                    const PlanetCamera& camera, const Terrain& terrain);

} // namespace tessera::planet
