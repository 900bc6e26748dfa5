#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace tessera::planet {

/// Squares along the side of a patch.
inline constexpr int patchCells = 32;
inline constexpr int patchSide = patchCells + 1;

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

/// The part of a face that one patch covers. Its edges 0 to 3 are those of low x, high x, low y and high y.
struct TerrainTile {
    int face = 0;
    /// Squares along the whole face. In a quadtree it is `patchCells` times a power of 2.
    std::int64_t resolution = patchCells;
    /// Counted in tiles.
    std::int64_t x = 0;
    std::int64_t y = 0;

    /// Fewer than `patchCells` where the face ends.
    [[nodiscard]] glm::ivec2 cells() const;
    [[nodiscard]] int level() const;
    /// `stitch` is as for patchTriangles().
    [[nodiscard]] std::size_t triangleCount(int stitch) const;
    /// Bit 0 of `quadrant` picks the high x, and bit 1 the high y.
    [[nodiscard]] TerrainTile child(int quadrant) const
    {
        return {face, 2 * resolution, 2 * x + quadrant % 2, 2 * y + quadrant / 2};
    }
    [[nodiscard]] TerrainTile neighbour(int edge) const;

    auto operator<=>(const TerrainTile&) const = default;
};

/// A patch's triangles, of vertices numbered x + `patchSide` × y. Every 2×2 squares are a fan around their middle.
/// Along each edge whose bit is set in `stitch`, every other vertex is left out, to meet a coarser neighbour.
std::span<const glm::u16vec3> patchTriangles(int stitch);

} // namespace tessera::planet
