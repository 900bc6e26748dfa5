#include "planet/map_sampler.h"

#include "base/bilinear.h"
#include "base/globe.h"

#include <algorithm>

namespace tessera::planet {
namespace {

/// In pixels, whose centres are whole numbers.
glm::dvec2 pixelOf(const glm::ivec2& size, const glm::dvec3& direction)
{
    const glm::dvec2 place = placeOf(direction);
    return glm::dvec2(0.5 + place.y / 360, 0.5 - place.x / 180) * glm::dvec2(size) - 0.5;
}

/// Past a pole, a column goes on down the other side of the globe.
template <class Pixel>
Pixel fetch(const PlanetMap<Pixel>& map, int x, int y)
{
    if (y < 0 || y >= map.size.y) {
        y = std::clamp(y < 0 ? -1 - y : 2 * map.size.y - 1 - y, 0, map.size.y - 1);
        x += map.size.x / 2;
    }
    return map.pixels[std::ptrdiff_t(y) * map.size.x + (x + 2 * map.size.x) % map.size.x];
}

/// Catmull and Rom's spline passes through the pixels, with no crease at them.
glm::dvec4 splineWeights(double t)
{
    return glm::dvec4(((2 - t) * t - 1) * t, (3 * t - 5) * t * t + 2, ((4 - 3 * t) * t + 1) * t, (t - 1) * t * t) / 2.0;
}

} // namespace

HeightSampler::HeightSampler(PlanetMap<std::uint16_t> map) : m_map(std::move(map))
{
    for (int x = 0; x < m_map.size.x; ++x)
        m_poles += glm::dvec2(fetch(m_map, x, 0), fetch(m_map, x, m_map.size.y - 1)) / double(m_map.size.x);
}

double HeightSampler::at(const glm::dvec3& direction) const
{
    const glm::dvec2 pixel = pixelOf(m_map.size, direction);
    const glm::ivec2 first = glm::floor(pixel);
    const glm::dvec4 across = splineWeights(pixel.x - first.x);
    const glm::dvec4 down = splineWeights(pixel.y - first.y);
    double value = 0;
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 4; ++column)
            value += across[column] * down[row] * fetch(m_map, first.x + column - 1, first.y + row - 1);
    }
    // All longitudes meet at a pole, so they must agree there.
    const double fromPole = std::min(pixel.y + 0.5, m_map.size.y - 0.5 - pixel.y);
    return glm::mix(m_poles[direction.y > 0 ? 0 : 1], value, glm::smoothstep(0.0, 0.5, fromPole)) / 32767.5 - 1;
}

glm::vec3 sampleColor(const PlanetMap<glm::u8vec4>& map, const glm::dvec3& direction)
{
    const auto colorAt = [&](int x, int y) { return glm::vec3(fetch(map, x, y)); };
    return filterLinearly(pixelOf(map.size, direction), colorAt) / 255.0F;
}

} // namespace tessera::planet
