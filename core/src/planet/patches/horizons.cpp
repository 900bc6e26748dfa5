// The land's shadows come from the skyline that each vertex keeps. Moving the sun therefore costs nothing, and a
// shadow's edge is as soft as a square is wide.

#include "planet/patches/horizons.h"

#include "planet/patches/surroundings.h"

#include <algorithm>

namespace tessera::planet {
namespace {

static_assert(horizonBearings == 16, "four to each side of a square");

constexpr int nearSteps[] = {1, 2, 3, 4, 6, 8};
constexpr int farSteps[] = {10, 12, 14, lookout};

/// In half squares.
glm::ivec2 stepAlong(int bearing)
{
    glm::ivec2 step(2, bearing % 4 - 2);
    for (int quarter = 0; quarter < bearing / 4; ++quarter)
        step = {-step.y, step.x};
    return step;
}

std::uint8_t byteOf(float sine)
{
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and lround would not be vectorised
    return std::uint8_t(std::clamp(sine - lowestHorizon, 0.0F, 1.0F) * 255 + 0.5F);
}

Sines inherit(const TerrainTile& tile, std::span<const std::uint8_t> layer)
{
    const glm::ivec2 corner = glm::ivec2(tile.x % 2, tile.y % 2) * (patchCells / 2);
    Sines sines;
    for (int y = 0; y < patchSide; ++y) {
        const std::uint8_t* below = &layer[corner.x + patchSide * (corner.y + y / 2)];
        const std::uint8_t* above = below + std::ptrdiff_t{patchSide} * (y % 2);
        for (int x = 0; x < patchSide; ++x) {
            const int sum = below[x / 2] + below[(x + 1) / 2] + above[x / 2] + above[(x + 1) / 2];
            sines[x + patchSide * y] = float(sum) / (4 * 255) + lowestHorizon;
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

Horizons findHorizons(const Terrain& terrain, const TerrainTile& tile, std::span<const std::uint8_t> parentsFar,
                      bool onlyFar)
{
    const auto land = std::make_unique<const Surroundings>(terrain, tile);
    Horizons horizons{Buffer<glm::u8vec2>(onlyFar ? 0 : horizonBearings * patchVertices),
                      Buffer<std::uint8_t>(horizonBearings * patchVertices)};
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
        std::ranges::transform(sines, &horizons.far[first], byteOf);
        if (onlyFar)
            continue;
        for (const int steps : nearSteps)
            land->look(steps * stepAlong(bearing), sines);
        glm::u8vec2* layer = &horizons.whole[first];
        for (int vertex = 0; vertex < patchVertices; ++vertex) {
            layer[vertex].x = byteOf(sines[vertex]);
            hidden[vertex] += std::clamp(sines[vertex], 0.0F, 1.0F) / horizonBearings;
        }
    }
    for (std::size_t first = 0; first < horizons.whole.size(); first += patchVertices) {
        glm::u8vec2* layer = &horizons.whole[first];
        for (int vertex = 0; vertex < patchVertices; ++vertex)
            layer[vertex].y = std::uint8_t(255 * (1 - hidden[vertex]));
    }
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
