#pragma once

#include "planet/patches/patch.h"

namespace tessera::planet {

inline double distanceTo(const OrientedBox& box, const glm::dvec3& point)
{
    return glm::length(glm::max(glm::abs((point - box.centre) * box.axes) - box.halfSize, 0.0));
}

/// Whether any of a patch could show. With a `margin`, whether it, its finer levels or its plants are about to.
bool sees(const PlanetCamera& camera, const TerrainPatch& patch, const Terrain& terrain, bool margin = false);

/// 1 for a patch that could show, and falling smoothly to 0 as it moves out of sight.
double shareInSight(const PlanetCamera& camera, const TerrainPatch& patch, const Terrain& terrain);

/// The patch's error on the screen over what the camera allows. Above 1, the patch is too coarse, if it shows.
double errorRatio(const PlanetCamera& camera, const TerrainPatch& patch, const Terrain& terrain);

/// Throws OptionError.
PlanetCamera cameraAt(const Terrain& terrain, const PlanetViewpoint& viewpoint);

/// The nearest that an eye comes to the ground, in metres.
inline double lowestAltitude(const Terrain& terrain)
{
    return 50 * terrain.finestDetail;
}

} // namespace tessera::planet
