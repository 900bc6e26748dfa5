#include "planet/patches/tile_samples.h"

#include <algorithm>
#include <numbers>

namespace tessera::planet {

TileSamples::TileSamples(const Terrain& terrain, const TerrainTile& tile, const Plan& plan)
    : spacing(std::numbers::pi / 2 / double(tile.resolution * plan.density)), m_terrain(terrain), m_border(plan.border),
      m_size(tile.cells() * plan.density + 2 * plan.border + (plan.centred ? 0 : 1)),
      m_directions(std::size_t(m_size.x * m_size.y)), m_ground(m_directions.size())
{
    // A ratio of whole numbers, so that every tile with this point, at any level, finds the same one.
    const auto coordinates = [&](std::int64_t tiles, int count) {
        const std::int64_t half = tile.resolution * plan.density;
        std::vector<double> values;
        values.reserve(std::size_t(count));
        for (int step = -plan.border; step < count - plan.border; ++step) {
            const std::int64_t whole = 2 * (tiles * patchCells * plan.density + step) + plan.centred - half;
            values.push_back(equalAngle(std::clamp(double(whole) / double(half), -1.25, 1.25)));
        }
        return values;
    };
    const std::vector<double> us = coordinates(tile.x, m_size.x);
    const glm::dvec3 alongU = onCube(tile.face, 1.0, 0.0, 0.0);
    glm::dvec3* direction = m_directions.data();
    for (const double v : coordinates(tile.y, m_size.y)) {
        const glm::dvec3 row = onCube(tile.face, 0.0, v, 1.0);
        for (const double u : us)
            *direction++ = glm::normalize(row + alongU * u);
    }
    sample(plan);
}

TileSamples::TileSamples(const Terrain& terrain, const glm::ivec2& points, double step, const Plan& plan,
                         const std::function<glm::dvec3(int, int)>& directionAt)
    : spacing(step), m_terrain(terrain), m_border(plan.border), m_size(points + 2 * plan.border),
      m_directions(std::size_t(m_size.x * m_size.y)), m_ground(m_directions.size())
{
    for (int y = -m_border; y < points.y + m_border; ++y) {
        for (int x = -m_border; x < points.x + m_border; ++x)
            m_directions[index(x, y)] = directionAt(x, y);
    }
    sample(plan);
}

void TileSamples::sample(const Plan& plan)
{
    const double finest = plan.smoothed ? 0.4 / spacing : m_terrain.finestFor(spacing);
    std::array<int, blockSize> places{};
    std::array<glm::dvec3, blockSize> directions{};
    std::array<Ground, blockSize> ground{};
    std::size_t count = 0;
    const auto flush = [&] {
        m_terrain.sample(std::span(directions).first(count), ground, finest);
        for (std::size_t at = 0; at < count; ++at)
            m_ground[places[at]] = ground[at];
        count = 0;
    };
    // Points that lie close together share more of the work, so blocks wind to and fro in strips.
    constexpr int strip = 12;
    for (int top = 0; top < m_size.y; top += strip) {
        for (int column = 0; column < m_size.x; ++column) {
            const int x = top / strip % 2 == 0 ? column : m_size.x - 1 - column;
            for (int y = top; y < std::min(top + strip, m_size.y); ++y) {
                places[count] = x + m_size.x * y;
                directions[count] = m_directions[places[count]];
                if (++count == blockSize)
                    flush();
            }
        }
    }
    flush();
}

Buffer<glm::dvec3> TileSamples::positions() const
{
    Buffer<glm::dvec3> all(m_directions.size());
    for (std::size_t point = 0; point < all.size(); ++point)
        all[point] = m_directions[point] * m_terrain.radiusOf(m_ground[point].height);
    return all;
}

glm::vec3 TileSamples::slope(int x, int y) const
{
    const PlanetOptions& options = m_terrain.options;
    const auto level = [&](int i, int j) { return std::max(ground(i, j).height, options.seaLevel); };
    const auto riseU = float((level(x + 1, y) - level(x - 1, y)) * options.relief);
    const auto riseV = float((level(x, y + 1) - level(x, y - 1)) * options.relief);
    const glm::vec3 up = direction(x, y);
    const glm::vec3 acrossU = glm::cross(glm::vec3(direction(x, y + 1) - direction(x, y - 1)), up);
    const glm::vec3 alongU = direction(x + 1, y) - direction(x - 1, y);
    return (acrossU * riseU + glm::cross(up, alongU) * riseV) / glm::dot(alongU, acrossU);
}

} // namespace tessera::planet
