// The land's shadows come from the skyline that each vertex keeps. Moving the sun therefore costs nothing, and a
// shadow's edge is as soft as a square is wide.

#include "planet/patches/horizons.h"

#include "planet/patches/bintree.h"
#include "planet/patches/tile_samples.h"

#include <algorithm>

namespace tessera::planet {
namespace {

static_assert(horizonBearings == 16, "four to each side of a square");

constexpr int lookout = patchCells / 2;
constexpr int nearSteps[] = {1, 2, 3, 4, 6, 8};
constexpr int farSteps[] = {10, 12, 14, lookout};
constexpr float farUnit = 32767;

using Sines = std::array<float, patchVertices>;

/// In half squares.
glm::ivec2 stepAlong(int bearing)
{
    glm::ivec2 step(2, bearing % 4 - 2);
    for (int quarter = 0; quarter < bearing / 4; ++quarter)
        step = {-step.y, step.x};
    return step;
}

/// The land in and around a tile, in squares from its first corner, with each coordinate in an array of its own.
class Surroundings {
public:
    Surroundings(const Terrain& terrain, const TerrainTile& tile)
    {
        const TileSamples samples(terrain, tile, {.border = lookout, .smoothed = true});
        const glm::ivec2 last = tile.cells() + lookout;
        const double toSquares = 1 / (samples.spacing * terrain.options.radius);
        for (int point = 0; point < side * side; ++point) {
            const glm::ivec2 at = glm::min(glm::ivec2(point % side, point / side) - lookout, last);
            const glm::vec3 place = (samples.position(at.x, at.y) - samples.position(0, 0)) * toSquares;
            for (int axis = 0; axis < 3; ++axis) {
                m_place[axis][point] = place[axis];
                m_up[axis][point] = float(samples.direction(at.x, at.y)[axis]);
            }
        }
    }

    /// Raises each vertex's sine to that of the land so many half squares away.
    void look(const glm::ivec2& halves, Sines& sines) const
    {
        const int one = (halves.x >> 1) + side * (halves.y >> 1);
        const int other = ((halves.x + 1) >> 1) + side * ((halves.y + 1) >> 1);
        for (int y = 0; y < patchSide; ++y) {
            for (int x = 0; x < patchSide; ++x) {
                const int from = x + lookout + side * (y + lookout);
                float rise = 0;
                float squared = 1e-12F;
                for (int axis = 0; axis < 3; ++axis) {
                    const float along =
                        (m_place[axis][from + one] + m_place[axis][from + other]) / 2 - m_place[axis][from];
                    rise += along * m_up[axis][from];
                    squared += along * along;
                }
                sines[x + patchSide * y] = std::max(sines[x + patchSide * y], rise / std::sqrt(squared));
            }
        }
    }

private:
    static constexpr int side = patchSide + 2 * lookout;

    std::array<std::array<float, side * side>, 3> m_place;
    std::array<std::array<float, side * side>, 3> m_up;
};

Sines inherit(const TerrainTile& tile, std::span<const std::int16_t> layer)
{
    const glm::ivec2 corner = glm::ivec2(tile.x % 2, tile.y % 2) * (patchCells / 2);
    Sines sines;
    for (int y = 0; y < patchSide; ++y) {
        const std::int16_t* below = &layer[corner.x + patchSide * (corner.y + y / 2)];
        const std::int16_t* above = below + std::ptrdiff_t{patchSide} * (y % 2);
        for (int x = 0; x < patchSide; ++x) {
            const int sum = below[x / 2] + below[(x + 1) / 2] + above[x / 2] + above[(x + 1) / 2];
            sines[x + patchSide * y] = float(sum) / (4 * farUnit);
        }
    }
    return sines;
}

/// The place on the square of stepAlong() that a direction in the grid points at.
float bearingOf(const glm::dvec2& along)
{
    const double onSquare = std::abs(along.x) > std::abs(along.y) ? along.y / along.x
                            : along.y == 0                        ? 0
                                                                  : 2 - along.x / along.y;
    return float(2 * onSquare + (along.x + along.y < 0 ? 10 : 2));
}

} // namespace

Horizons findHorizons(const Terrain& terrain, const TerrainTile& tile, std::span<const std::int16_t> parentsFar)
{
    const auto land = std::make_unique<const Surroundings>(terrain, tile);
    Horizons horizons{Buffer<glm::u8vec2>(horizonBearings * patchVertices),
                      Buffer<std::int16_t>(horizonBearings * patchVertices)};
    Sines hidden{};
    for (int bearing = 0; bearing < horizonBearings; ++bearing) {
        const std::size_t first = std::size_t(bearing) * patchVertices;
        Sines sines;
        if (parentsFar.empty())
            sines.fill(lowestHorizon);
        else
            sines = inherit(tile, parentsFar.subspan(first));
        for (const int steps : farSteps)
            land->look(steps * stepAlong(bearing), sines);
        for (int vertex = 0; vertex < patchVertices; ++vertex)
            horizons.far[first + vertex] = std::int16_t(std::min(sines[vertex], 1.0F) * farUnit);
        for (const int steps : nearSteps)
            land->look(steps * stepAlong(bearing), sines);
        for (int vertex = 0; vertex < patchVertices; ++vertex) {
            const float rise = std::clamp(sines[vertex] - lowestHorizon, 0.0F, 1.0F);
            // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround would not be vectorised
            horizons.whole[first + vertex].x = std::uint8_t(rise * 255 + 0.5F);
            hidden[vertex] += std::clamp(sines[vertex], 0.0F, 1.0F) / horizonBearings;
        }
    }
    for (std::size_t texel = 0; texel < horizons.whole.size(); ++texel)
        horizons.whole[texel].y = std::uint8_t(255 * (1 - hidden[texel % patchVertices]));
    return horizons;
}

float horizonAt(const TerrainPatch& patch, int vertex, const glm::vec4& bearings)
{
    const glm::vec2 at = glm::vec2(gridOf(vertex)) / float(patchCells);
    const float bearing =
        glm::mix(glm::mix(bearings[0], bearings[1], at.x), glm::mix(bearings[2], bearings[3], at.x), at.y) +
        horizonBearings;
    const auto layer = [&](int index) {
        return float(patch.horizons[index % horizonBearings * patchVertices + vertex].x);
    };
    return glm::mix(layer(int(bearing)), layer(int(bearing) + 1), glm::fract(bearing)) / 255 + lowestHorizon;
}

} // namespace tessera::planet

namespace tessera {

glm::vec4 TerrainTile::bearingsOf(const glm::dvec3& sun) const
{
    using namespace planet;
    const glm::dvec3 onFace(glm::dot(sun, onCube(face, 1.0, 0.0, 0.0)), glm::dot(sun, onCube(face, 0.0, 1.0, 0.0)),
                            glm::dot(sun, onCube(face, 0.0, 0.0, 1.0)));
    glm::vec4 bearings;
    for (int corner = 0; corner < 4; ++corner) {
        const auto coordinate = [&](std::int64_t tiles) {
            return equalAngle(std::min(2 * double(tiles * patchCells) / double(resolution) - 1, 1.25));
        };
        const glm::dvec2 place(coordinate(x + corner % 2), coordinate(y + corner / 2));
        // How fast a step towards the sun changes each of the two angles that the grid counts.
        const float bearing = bearingOf((glm::dvec2(onFace) - place * onFace.z) / (1.0 + place * place));
        bearings[corner] =
            corner == 0 ? bearing : bearings[0] + std::remainder(bearing - bearings[0], float(horizonBearings));
    }
    return bearings;
}

} // namespace tessera
