#pragma once

#include "occlusion/posed_scene.h"

namespace tessera::inline occlusion {

/// Adds the images and their warnings to a bake, and gives each primitive that has texture coordinates its own.
void bakeImages(const PosedScene& posedScene, Occlusion& occlusion, const JobControl& job);

} // namespace tessera::inline occlusion
