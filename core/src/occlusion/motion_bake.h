#pragma once

#include "occlusion/cast.h"

namespace tessera {

/// Fills a bake's primitives, motions and error from all the clips, of which there is at least one.
void bakeMotion(const Cast& cast, Occlusion& occlusion, const JobControl& job);

} // namespace tessera
