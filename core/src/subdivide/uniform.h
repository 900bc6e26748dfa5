#pragma once

#include "mesh/spaces.h"
#include "mesh/weld.h"

#include <tessera/subdivide.h>

namespace tessera {

/// Splits every triangle of meshes that share a space, `level` times over.
std::vector<Mesh> splitUniformly(const Space& space, Scheme scheme, int level, const JobControl& job);

} // namespace tessera
