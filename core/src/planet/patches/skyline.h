#pragma once

#include "planet/patches/patch.h"

namespace tessera::planet {

/// For each leaf of a stream: whether nearer ones hide it, which from a valley is most of them. Those may be thinned
/// to the camera's error. With a `margin`, whether they hide its finer levels and its plants too.
std::vector<bool> findHidden(std::span<const TerrainPatch* const> patches, const PlanetCamera& camera,
                             const Terrain& terrain, bool margin);

} // namespace tessera::planet
