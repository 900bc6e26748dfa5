#include "planet/patches/patch.h"

#include "model/bounds.h"
#include "planet/patches/horizons.h"
#include "planet/terrain/ease.h"
#include "planet/terrain/texel.h"

#include <algorithm>
#include <cassert>

namespace tessera::planet {
namespace {

/// Of the diagonal that cuts a square whose first corner is given, and whose side is `side` cells.
glm::dvec3 middleOfDiagonal(std::span<const glm::dvec3> positions, int x, int y, int side)
{
    const int flip = (x + y) / side % 2 * side;
    return (positions[x + flip + patchSide * y] + positions[x + side - flip + patchSide * (y + side)]) / 2.0;
}

glm::dvec3 coarsePosition(std::span<const glm::dvec3> positions, int x, int y)
{
    if (x % 2 == 1 && y % 2 == 1)
        return middleOfDiagonal(positions, x - 1, y - 1, 2);
    const int step = x % 2 + patchSide * (y % 2);
    return (positions[x + patchSide * y - step] + positions[x + patchSide * y + step]) / 2.0;
}

OrientedBox boxAround(std::span<const glm::dvec3> positions)
{
    const glm::dvec3 up =
        glm::normalize(positions.front() + positions[patchCells] + positions.end()[-patchSide] + positions.back());
    const glm::dvec3 north = glm::normalize(glm::cross(up, positions[patchCells] - positions[0]));
    const glm::dmat3 axes(glm::cross(north, up), north, up);
    Box box;
    for (const glm::dvec3& position : positions)
        box.add(position * axes);
    return {axes * (box.low + box.high) / 2.0, axes, box.size() / 2.0};
}

/// The middles of the squares miss the worst places, by up to about this factor.
constexpr double errorMargin = 1.25;

void measure(const Terrain& terrain, std::span<const glm::dvec3> positions, const TileSamples& middles,
             TerrainPatch& patch)
{
    const glm::ivec2 cells = patch.tile.cells();
    double furthest = 0;
    double longest = 0;
    const auto squared = [](const glm::dvec3& vector) { return glm::dot(vector, vector); };
    for (int y = 0; y < cells.y; ++y) {
        for (int x = 0; x < cells.x; ++x) {
            const glm::dvec3* corner = &positions[x + patchSide * y];
            const glm::dvec3 normal = glm::cross(corner[patchSide + 1] - corner[0], corner[patchSide] - corner[1]);
            const double off = glm::dot(middles.position(x, y) - middleOfDiagonal(positions, x, y, 1), normal);
            furthest = std::max(furthest, off * off / squared(normal));
            longest = std::max({longest, squared(corner[1] - corner[0]), squared(corner[patchSide] - corner[0]),
                                squared(corner[patchSide + 1] - corner[1]),
                                squared(corner[patchSide + 1] - corner[patchSide])});
        }
    }
    patch.error = errorMargin * std::sqrt(furthest);
    patch.cellSize = std::sqrt(longest);
    patch.highest = std::sqrt(squared(std::ranges::max(positions, {}, squared)));
    // The longest edge, a diagonal of the level above, sags by at most this.
    patch.lowest = std::sqrt(squared(std::ranges::min(positions, {}, squared))) - 2 * longest / terrain.options.radius;
    patch.bounds = boxAround(positions);
}

void paintTexture(const Terrain& terrain, const TileSamples& samples, int density, TerrainPatch& patch)
{
    const glm::ivec2 last = patch.tile.cells() * density;
    const int side = patch.textureSide = patchCells * density + 1;
    patch.hasRoughness = isWeathered(terrain.options.preset) && !terrain.options.colorMap.pixels;
    patch.texels.resize(std::size_t{2} * side * side);
    const float steepening = steepeningFor(terrain, samples.spacing);
    const auto pack = [](const glm::vec3& value, float alpha) { return glm::u8vec4(glm::vec4(value, alpha) + 0.5F); };
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const int x = std::min(column, last.x);
            const int y = std::min(row, last.y);
            const auto [point, toCoast, normal] = texelAt(terrain, samples, x, y, steepening);
            // It shares a channel with the water's depth, so it must be gone by the coast.
            const float roughness = point.depth > 0 ? 0 : point.roughness * ease(1, 3, toCoast);
            const glm::vec3 tilt = normal - glm::vec3(samples.direction(x, y));
            patch.texels[row * side + column] = pack(point.land * 255.0F, std::clamp(128 + 32 * toCoast, 0.0F, 255.0F));
            patch.texels[(side + row) * side + column] =
                pack(128.0F + 127.0F * glm::clamp(tilt, -1.0F, 1.0F), 255 * (point.depth + roughness));
        }
    }
    patch.isDry =
        std::all_of(&patch.texels[0], &patch.texels[side * side], [](glm::u8vec4 texel) { return texel.a == 255; });
}

bool hasDunes(const TileSamples& samples, const glm::ivec2& cells)
{
    for (int y = 0; y <= cells.y; ++y) {
        for (int x = 0; x <= cells.x; ++x) {
            if (samples.ground(x, y).dunes > 0.2F)
                return true;
        }
    }
    return false;
}

/// The highest peak is fewer units from the centre than 16 bits can count.
double vertexUnit(const PlanetOptions& options)
{
    return std::exp2(std::ceil(std::log2(options.radius * (1 + options.relief) / 32000)));
}

} // namespace

std::size_t largestPatchBytes(const PlanetOptions& options)
{
    constexpr std::size_t textureSide = densestTexture * patchCells + 1;
    return sizeof(TerrainPatch) + (sizeof(PatchVertex) + sizeof(VertexError)) * patchVertices +
           2 * sizeof(glm::u8vec4) * textureSide * textureSide +
           (options.shadows ? (sizeof(glm::u8vec2) + sizeof(std::int16_t)) * horizonBearings * patchVertices : 0) +
           (isWeathered(options.preset) ? sizeof(Planted) * mostPlanted : 0);
}

std::size_t bytesOf(const TerrainPatch& patch)
{
    const auto bytesIn = [](const auto&... arrays) { return (std::span(arrays).size_bytes() + ...); };
    return sizeof patch + bytesIn(patch.vertices, patch.texels, patch.horizons) +
           (patch.notes ? bytesIn(patch.notes->errors, patch.notes->farHorizons, patch.notes->planted) : 0);
}

TerrainPatch makePatch(const Terrain& terrain, const TerrainTile& tile, int density, const TerrainPatch* parent)
{
    assert(density >= 0 && density <= densestTexture);
    const TileSamples corners(terrain, tile, {});
    const glm::ivec2 cells = tile.cells();
    Buffer<glm::dvec3> positions(patchSide * patchSide);
    for (int vertex = 0; vertex < patchSide * patchSide; ++vertex)
        positions[vertex] =
            corners.position(std::min(vertex % patchSide, cells.x), std::min(vertex / patchSide, cells.y));

    TerrainPatch patch{tile};
    const TileSamples middles(terrain, tile, {.centred = true});
    measure(terrain, positions, middles, patch);
    if (density == 0)
        return patch;

    patch.vertices.resize(positions.size());
    patch.unit = vertexUnit(terrain.options);
    const double toUnits = 1 / patch.unit;
    for (int vertex = 0; vertex < patchSide * patchSide; ++vertex) {
        const glm::dvec3 place = positions[vertex] * toUnits;
        const glm::i16vec3 whole = place;
        patch.vertices[vertex] = {{whole, vertex},
                                  place - glm::dvec3(whole),
                                  coarsePosition(positions, vertex % patchSide, vertex / patchSide) * toUnits - place};
    }
    PatchNotes notes;
    if (cells == glm::ivec2(patchCells))
        notes.errors = measureVertices(tile, positions, middles.positions());
    if (terrain.options.shadows) {
        Horizons horizons = findHorizons(
            terrain, tile, parent ? std::span(parent->notes->farHorizons) : std::span<const std::int16_t>());
        patch.horizons = std::move(horizons.whole);
        notes.farHorizons = std::move(horizons.far);
    }
    // Rough ground is split until its squares are small on the screen, where it needs fewer texels to each.
    // Dunes keep all, or they would come in at once from one level to the next.
    while (density > 1 && !hasDunes(corners, cells) && patch.error * density > 0.45 * patch.cellSize)
        density /= 2;
    const TileSamples texels(terrain, tile, {.density = density, .border = 1, .smoothed = true});
    paintTexture(terrain, texels, density, patch);
    notes.planted = plant(terrain, patch, texels, density);
    patch.notes = std::make_shared<const PatchNotes>(std::move(notes));
    return patch;
}

} // namespace tessera::planet
