#pragma once

#include "occlusion/stage.h"

namespace tessera {

/// Adds the images and their warnings to a bake, and gives each primitive that has texture coordinates its own.
void bakeImages(const Stage& stage, Occlusion& occlusion, const JobControl& job);

} // namespace tessera
