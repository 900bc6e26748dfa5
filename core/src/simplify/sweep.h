#pragma once

#include "simplify/quadric_mesh.h"
#include "simplify/solids.h"

namespace tessera::inline simplifying {

/// Does the bulk of the collapses, many times quicker than a Collapser, and leaves the rest to one. It ends at
/// `budget`, at `mostCost`, or where it gains little. The result is compact, and no solids cross in it.
QuadricMesh sweepDown(const std::function<QuadricMesh()>& makeInput, std::uint64_t budget, float mostCost,
                      Solids& solids, const JobControl& job);

} // namespace tessera::inline simplifying
