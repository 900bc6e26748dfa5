#pragma once

#include <tessera/planet_stream.h>

#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>

#include <array>
#include <cassert>
#include <cstdint>
#include <span>

namespace tessera::planet {

/// A point on a cube's face, from coordinates that are each within ±`half`. Faces are +X, −X, +Y, −Y, +Z and −Z.
template <class Number>
glm::vec<3, Number> onCube(int face, Number u, Number v, Number half)
{
    const Number sign = face % 2 == 0 ? 1 : -1;
    glm::vec<3, Number> point;
    point[face / 2] = sign * half;
    point[(face / 2 + 1) % 3] = sign * u;
    point[(face / 2 + 2) % 3] = v;
    return point;
}

/// Spaces a face's coordinate, within ±1, at equal angles. It is exact at the edges, where two faces must agree.
double equalAngle(double coordinate);

/// Bit 0 of `quadrant` picks the high x, and bit 1 the high y.
inline TerrainTile childOf(const TerrainTile& tile, int quadrant)
{
    assert(quadrant >= 0 && quadrant < 4);
    return {tile.face, 2 * tile.resolution, 2 * tile.x + quadrant % 2, 2 * tile.y + quadrant / 2};
}

/// Of the same level, across one of its edges.
TerrainTile neighbourOf(const TerrainTile& tile, int edge);

} // namespace tessera::planet
