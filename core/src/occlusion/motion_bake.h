#pragma once

#include "occlusion/bake_set.h"

namespace tessera::inline occlusion {

/// Fills a bake's primitives, motions and error from all the clips, of which there is at least one.
void bakeMotion(const BakeSet& bakeSet, Occlusion& occlusion, const JobControl& job);

} // namespace tessera::inline occlusion
