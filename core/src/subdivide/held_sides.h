#pragma once

#include "subdivide/fine_mesh.h"

#include <bit>

namespace tessera {

/// A face with this mask is flat in every scheme, and stays whole.
inline constexpr unsigned allSidesHeld = 7;

/// How many triangles are left of a face that is cut into `frequency` rows.
inline double trianglesAfterHolding(unsigned heldSides, double frequency)
{
    return heldSides == allSidesHeld ? 1 : frequency * frequency - std::popcount(heldSides) * (frequency - 1);
}

/// Makes the held sides of a uniformly split mesh whole again: the points on each go to its nearer end, so the row of
/// triangles beside it becomes two fans. Needs the corners.
void restoreHeldSides(const Mesh& coarse, std::span<const std::uint8_t> heldSides, FineMesh& fine);

} // namespace tessera
