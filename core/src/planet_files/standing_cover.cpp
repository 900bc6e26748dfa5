#include "planet_files/standing_cover.h"

#include "planet/patches/patch.h"
#include "planet_files/ground_mesh.h"

namespace tessera::planet {
namespace {

/// Every edge of a tile lies on a great circle.
std::array<glm::dvec3, 4> inwardNormalsOf(const TerrainTile& tile)
{
    constexpr glm::dvec2 corners[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    std::array<glm::dvec3, 4> normals{};
    for (std::size_t edge = 0; edge < normals.size(); ++edge) {
        const glm::dvec3 start = directionOn(tile, corners[edge]);
        normals[edge] = glm::cross(start, directionOn(tile, corners[edge + 1]) - start);
    }
    return normals;
}

} // namespace

std::vector<int> coverLevelsOf(const Terrain& terrain)
{
    std::vector<int> levels;
    for (TerrainTile tile; tile.level() < 40 && levels.size() < 2; tile = childOf(tile, 0)) {
        if (bearsCover(terrain, tile))
            levels.push_back(tile.level());
    }
    return levels;
}

std::vector<StandingCover> coverWithin(const Terrain& terrain, const TerrainTile& tile, int level)
{
    std::vector<StandingCover> standing;
    if (tile.level() < level) {
        for (int quadrant = 0; quadrant < 4; ++quadrant)
            std::ranges::copy(coverWithin(terrain, childOf(tile, quadrant), level), std::back_inserter(standing));
        return standing;
    }
    const int finer = tile.level() - level;
    const std::array<glm::dvec3, 4> inward = inwardNormalsOf(tile);
    std::vector<glm::dvec3> directions;
    for (const auto& [place, cover] :
         coverOn(terrain, {tile.face, tile.resolution >> finer, tile.x >> finer, tile.y >> finer})) {
        const glm::dvec3 direction = glm::normalize(place);
        if (std::ranges::all_of(inward, [&](const glm::dvec3& normal) { return glm::dot(normal, direction) >= 0; })) {
            directions.push_back(direction);
            standing.push_back({direction, 0, cover});
        }
    }
    // A patch plants on smoothed ground.
    const Buffer<Ground> ground = groundAlong(terrain, directions, {.threads = 1});
    for (std::size_t index = 0; index < standing.size(); ++index)
        standing[index].radius = terrain.radiusOf(ground[index].height);
    return standing;
}

} // namespace tessera::planet
