#include "planet/patches/tile.h"

#include <tessera/error.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <numbers>
#include <vector>

namespace tessera::planet {
namespace {

/// A Padé approximant of the tangent, because the C library's differs between machines.
constexpr double tangent(double x)
{
    return x * (945 - x * x * (105 - x * x)) / (945 - x * x * (420 - 15 * x * x));
}

/// Every 2×2 squares are a fan around their middle.
std::vector<glm::u16vec3> makeTriangles(int stitch)
{
    constexpr glm::ivec2 ring[] = {{-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}};
    const auto isLeftOut = [&](const glm::ivec2& point) {
        return (stitch & ((point.x == 0) | (point.x == patchCells) << 1 | (point.y == 0) << 2 |
                          (point.y == patchCells) << 3)) != 0;
    };
    std::vector<glm::u16vec3> triangles;
    for (int fan = 0; fan < patchCells * patchCells / 4; ++fan) {
        // In columns four fans wide, whose last row is still in the vertex cache when the next one needs it.
        const glm::ivec2 middle = 2 * glm::ivec2(fan % 4 + fan / (2 * patchCells) * 4, fan / 4 % (patchCells / 2)) + 1;
        const auto number = [&](const glm::ivec2& step) { return middle.x + step.x + patchSide * (middle.y + step.y); };
        for (int k = 0; k < 8; k += 2) {
            const bool whole = isLeftOut(middle + ring[k + 1]);
            triangles.emplace_back(number({0, 0}), number(ring[k]), number(ring[k + (whole ? 2 : 1)]));
            if (!whole)
                triangles.emplace_back(number({0, 0}), number(ring[k + 1]), number(ring[k + 2]));
        }
    }
    return triangles;
}

} // namespace

double equalAngle(double coordinate)
{
    constexpr double eighthTurn = std::numbers::pi / 4;
    return tangent(coordinate * eighthTurn) / tangent(eighthTurn);
}

TerrainTile neighbourOf(const TerrainTile& tile, int edge)
{
    assert(edge >= 0 && edge < 4 && tile.resolution % patchCells == 0);
    const auto [face, resolution, x, y] = tile;
    // Take the centre one tile further, and if that is off the face, fold it over the cube's edge.
    const std::int64_t half = resolution / patchCells;
    glm::i64vec2 step(0);
    step[edge / 2] = edge % 2 == 0 ? -2 : 2;
    glm::i64vec3 centre = onCube(face, 2 * x + 1 - half + step.x, 2 * y + 1 - half + step.y, half);
    int axis = face / 2;
    if (const int across = (axis + 1 + edge / 2) % 3; std::abs(centre[across]) > half) {
        centre[axis] -= centre[axis] > 0 ? 1 : -1;
        axis = across;
    }
    const std::int64_t sign = centre[axis] > 0 ? 1 : -1;
    return {2 * axis + (sign < 0), resolution, (sign * centre[(axis + 1) % 3] + half) / 2,
            (centre[(axis + 2) % 3] + half) / 2};
}

} // namespace tessera::planet

namespace tessera {

glm::ivec2 TerrainTile::cells() const
{
    return {std::min<std::int64_t>(patchCells, resolution - x * patchCells),
            std::min<std::int64_t>(patchCells, resolution - y * patchCells)};
}

std::size_t TerrainTile::triangleCount(int stitch) const
{
    return std::size_t(2 * cells().x * cells().y - patchCells / 2 * std::popcount(unsigned(stitch)));
}

int TerrainTile::level() const
{
    return int(std::bit_width(std::uint64_t(resolution - 1) / patchCells));
}

std::span<const glm::u16vec3> patchTriangles(int stitch)
{
    static const auto variants = [] {
        std::array<std::vector<glm::u16vec3>, 16> made;
        for (int variant = 0; variant < 16; ++variant)
            made[variant] = planet::makeTriangles(variant);
        return made;
    }();
    if (stitch < 0 || stitch >= 16)
        throw OptionError("A stitch must be from 0 to 15.");
    return variants[stitch];
}

} // namespace tessera
