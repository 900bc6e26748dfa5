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

void measure(const Terrain& terrain, std::span<const glm::dvec3> positions, std::span<const glm::dvec3> middles,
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
            const double off = glm::dot(middles[x + cells.x * y] - middleOfDiagonal(positions, x, y, 1), normal);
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

void measureBlocks(std::span<const glm::dvec3> positions, double lowest, PatchNotes& notes)
{
    for (int block = 0; block < std::ssize(notes.blockHeights); ++block) {
        const int first = blockCells * (block % blocksAcrossPatch + patchSide * (block / blocksAcrossPatch));
        glm::dvec2 squared(HUGE_VAL, 0);
        for (int y = 0; y <= blockCells; ++y) {
            for (const glm::dvec3& position : positions.subspan(first + patchSide * y, blockCells + 1))
                squared = {std::min(squared.x, glm::dot(position, position)),
                           std::max(squared.y, glm::dot(position, position))};
        }
        notes.blockHeights[block] = glm::sqrt(squared) - lowest;
    }
}

/// Of every `stride`th sample.
void paintTexture(const Terrain& terrain, const TileSamples& samples, int density, int stride, TerrainPatch& patch)
{
    const glm::ivec2 last = patch.tile.cells() * density;
    const int side = patch.textureSide = patchCells * density / stride + 1;
    patch.hasRoughness = isWeathered(terrain.options.preset) && !terrain.options.colorMap.pixels;
    patch.texels = Buffer<glm::u8vec4>(std::size_t{2} * side * side);
    const float steepening = steepeningFor(terrain, samples.spacing);
    const auto pack = [](const glm::vec3& value, float alpha) { return glm::u8vec4(glm::vec4(value, alpha) + 0.5F); };
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const int x = std::min(stride * column, last.x);
            const int y = std::min(stride * row, last.y);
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

/// Where the inside lacks some detail, the border still has it all, since patches of every level meet there.
void makeBorderExact(const Terrain& terrain, const TileSamples& corners, const glm::ivec2& cells,
                     std::span<glm::dvec3> positions)
{
    for (int edge = 0; edge < 4; ++edge) {
        const auto vertexAt = [&](int step) {
            return edge < 2 ? edge * patchCells + patchSide * step : step + (edge - 2) * patchCells * patchSide;
        };
        std::array<glm::dvec3, patchSide> directions{};
        std::array<double, patchSide> heights{};
        for (int step = 0; step < patchSide; ++step) {
            const glm::ivec2 at = glm::min(gridOf(vertexAt(step)), cells);
            directions[step] = corners.direction(at.x, at.y);
        }
        terrain.sampleShared(directions, heights);
        for (int step = 0; step < patchSide; ++step)
            positions[vertexAt(step)] = directions[step] * terrain.radiusOf(heights[step]);
    }
}

/// Of the squares, row by row. Where detail is left out they are guessed, and moved up and down by that detail so
/// that it counts as error.
Buffer<glm::dvec3> findMiddles(const Terrain& terrain, const TerrainTile& tile, const TileSamples& corners)
{
    if (corners.spacing <= terrain.land().widestSpacing())
        return TileSamples(terrain, tile, {.centred = true}).positions();
    Buffer<glm::dvec3> middles;
    for (int y = 0; y < tile.cells().y; ++y) {
        for (int x = 0; x < tile.cells().x; ++x) {
            double height = 0;
            glm::dvec3 direction(0);
            for (const glm::ivec2 at : {glm::ivec2(x, y), {x + 1, y}, {x, y + 1}, {x + 1, y + 1}}) {
                const Ground& ground = corners.ground(at.x, at.y);
                height += (ground.height + ((x + y) % 2 == 0 ? 1.0F : -1.0F) * ground.leftOut) / 4;
                direction += corners.direction(at.x, at.y);
            }
            middles.push_back(glm::normalize(direction) * terrain.radiusOf(height));
        }
    }
    return middles;
}

/// The positions that a tile's even vertices have in its parent. Those on the parent's border are the tile's own.
Buffer<glm::dvec3> asInParent(Buffer<glm::dvec3> positions, const TerrainTile& tile, const TerrainPatch& parent)
{
    for (int vertex = 0; vertex < patchVertices; ++vertex) {
        const glm::ivec2 own = gridOf(vertex);
        const glm::ivec2 at = (own + glm::ivec2(tile.x % 2, tile.y % 2) * patchCells) / 2;
        if (own.x % 2 == 0 && own.y % 2 == 0 && at.x % patchCells != 0 && at.y % patchCells != 0) {
            const PatchVertex& above = parent.vertices[at.x + patchSide * at.y];
            positions[vertex] = (glm::dvec3(above.whole) + glm::dvec3(above.remainder)) * parent.unit;
        }
    }
    return positions;
}

TileSamples texelsOf(const Terrain& terrain, const TerrainPatch& patch)
{
    return {terrain, patch.tile, {.density = patch.notes->density, .border = 1, .smoothed = true}};
}

std::size_t textureBytes(int density)
{
    const std::size_t side = std::size_t(density) * patchCells + 1;
    return 2 * sizeof(glm::u8vec4) * side * side;
}

constexpr std::size_t horizonBytes = (sizeof(glm::u8vec2) + sizeof(std::uint8_t)) * horizonBearings * patchVertices;

} // namespace

std::size_t largestPatchBytes(const PlanetOptions& options)
{
    return sizeof(TerrainPatch) + (sizeof(PatchVertex) + sizeof(VertexError)) * patchVertices +
           textureBytes(densestTexture) + (options.shadows ? horizonBytes : 0) +
           (isWeathered(options.preset) ? sizeof(Planted) * mostPlanted : 0);
}

std::size_t bytesOf(const TerrainPatch& patch)
{
    const auto bytesIn = [](const auto&... arrays) { return (std::span(arrays).size_bytes() + ...); };
    return sizeof patch + bytesIn(patch.vertices, patch.texels, patch.horizons) +
           (patch.notes ? bytesIn(patch.notes->errors, patch.notes->farHorizons, patch.notes->planted) : 0);
}

TerrainPatch draftPatch(const Terrain& terrain, const TerrainTile& tile, int density, const TerrainPatch* parent)
{
    assert(density >= 0 && density <= densestTexture);
    const TileSamples corners(terrain, tile, {.border = density > 0});
    const glm::ivec2 cells = tile.cells();
    Buffer<glm::dvec3> positions(patchSide * patchSide);
    for (int vertex = 0; vertex < patchSide * patchSide; ++vertex)
        positions[vertex] =
            corners.position(std::min(vertex % patchSide, cells.x), std::min(vertex / patchSide, cells.y));

    const double widest = terrain.land().widestSpacing();
    if (corners.spacing > widest)
        makeBorderExact(terrain, corners, cells, positions);

    TerrainPatch patch{tile};
    const Buffer<glm::dvec3> middles = findMiddles(terrain, tile, corners);
    measure(terrain, positions, middles, patch);
    if (density == 0)
        return patch;

    patch.vertices.resize(positions.size());
    patch.unit = vertexUnit(terrain.options);
    const double toUnits = 1 / patch.unit;
    const Buffer<glm::dvec3> coarse =
        parent && 2 * corners.spacing > widest ? asInParent(positions, tile, *parent) : positions;
    for (int vertex = 0; vertex < patchSide * patchSide; ++vertex) {
        const glm::dvec3 place = positions[vertex] * toUnits;
        const glm::i16vec3 whole = place;
        patch.vertices[vertex] = {{whole, vertex},
                                  place - glm::dvec3(whole),
                                  coarsePosition(coarse, vertex % patchSide, vertex / patchSide) * toUnits - place};
    }
    PatchNotes notes;
    measureBlocks(positions, patch.lowest, notes);
    if (cells == glm::ivec2(patchCells))
        notes.errors = measureVertices(tile, positions, middles);
    // Rough ground is split until its squares are small on the screen, where it needs fewer texels to each.
    // Dunes keep all, or they would come in at once from one level to the next.
    while (density > 1 && !hasDunes(corners, cells) && patch.error * density > 0.45 * patch.cellSize)
        density /= 2;
    notes.density = density;
    paintTexture(terrain, corners, 1, 2, patch);
    patch.notes = std::make_shared<const PatchNotes>(std::move(notes));
    return patch;
}

std::size_t bytesToFinish(const Terrain& terrain, const TerrainPatch& patch)
{
    return textureBytes(patch.notes->density) + (terrain.options.shadows && patch.horizons.empty() ? horizonBytes : 0) +
           (bearsCover(terrain, patch.tile) && patch.notes->finish == Finish::Draft ? sizeof(Planted) * mostPlanted
                                                                                    : 0);
}

TerrainPatch finishPatch(const Terrain& terrain, TerrainPatch patch, Finish finish, const TerrainPatch* parent)
{
    PatchNotes notes = *patch.notes;
    assert(notes.finish < finish && (!parent || parent->notes->finish > Finish::Draft));
    const bool hasCover = bearsCover(terrain, patch.tile);
    // Plants are drawn whether their patch is or not, and lie in the shadows of its horizons.
    const bool isLit = finish == Finish::Full || hasCover;
    if (terrain.options.shadows && patch.horizons.empty()) {
        Horizons horizons =
            findHorizons(terrain, patch.tile,
                         parent ? std::span(parent->notes->farHorizons) : std::span<const std::uint8_t>(), !isLit);
        patch.horizons = std::move(horizons.whole);
        notes.farHorizons = std::move(horizons.far);
    }
    if (isLit) {
        const TileSamples texels = texelsOf(terrain, patch);
        if (finish == Finish::Full)
            paintTexture(terrain, texels, notes.density, 1, patch);
        if (hasCover && notes.finish == Finish::Draft)
            notes.planted = plant(terrain, patch, texels, notes.density);
    }
    notes.finish = finish;
    patch.notes = std::make_shared<const PatchNotes>(std::move(notes));
    return patch;
}

std::vector<std::pair<glm::dvec3, GroundCover>> coverOn(const Terrain& terrain, const TerrainTile& tile)
{
    const TerrainPatch patch = draftPatch(terrain, tile, densestTexture);
    std::vector<std::pair<glm::dvec3, GroundCover>> placed;
    for (const Planted& planted : plant(terrain, patch, texelsOf(terrain, patch), patch.notes->density))
        placed.emplace_back(patch.bounds.centre + glm::dvec3(planted.cover.fromEye), planted.cover);
    return placed;
}

} // namespace tessera::planet
