#pragma once

#include "subdivide/fine_mesh.h"

#include <bit>

namespace tessera::inline subdivision {

/// A face with this mask is flat in every scheme, and stays whole.
inline constexpr unsigned allEdgesHeld = 7;

/// How many triangles are left of a face that is cut into `frequency` rows.
inline double trianglesAfterHolding(unsigned heldEdges, double frequency)
{
    return heldEdges == allEdgesHeld ? 1 : frequency * frequency - std::popcount(heldEdges) * (frequency - 1);
}

/// Makes the held edges of a uniformly split mesh whole again: the points on each go to its nearer end, so the row of
/// triangles beside it becomes two fans. Needs the corners.
void restoreHeldEdges(const Mesh& coarse, std::span<const std::uint8_t> heldEdges, FineMesh& fine);

} // namespace tessera::inline subdivision
