#pragma once

#include "occlusion/posed_scene.h"

namespace tessera::inline occlusion {

/// If much of the surface is shut in, as in a room: a distance that lights it, in the model's units.
std::optional<double> distanceAgainstDarkness(const PosedScene& posedScene, const JobControl& job);

} // namespace tessera::inline occlusion
