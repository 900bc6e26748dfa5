#pragma once

#include "subdivide/subdivider.h"

#include <tessera/occlusion.h>

namespace tessera {

/// How wrong interpolated occlusion is, for the refiner. Nothing if triangles are not to follow the shadows.
std::optional<SecondError> shadowErrorFor(const Model& model, const SubdivideOptions& subdivision,
                                          const OcclusionOptions& occlusion);

} // namespace tessera
