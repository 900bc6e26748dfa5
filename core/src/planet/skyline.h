#pragma once

#include "planet/patch.h"

#include <vector>

namespace tessera::planet {

/// Removes the patches that nearer ground hides from the eye. From a valley that is most of them.
void cullBehindSkyline(std::vector<PlacedPatch>& patches, const glm::dvec3& eye);

} // namespace tessera::planet
