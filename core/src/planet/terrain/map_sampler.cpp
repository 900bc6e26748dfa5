#include "planet/terrain/map_sampler.h"

#include "base/bilinear.h"
#include "base/globe.h"
#include "planet/terrain/ease.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera::planet {
namespace {

/// Catmull and Rom's spline passes through the pixels, with no crease at them.
glm::dvec4 splineWeights(double t)
{
    return glm::dvec4(((2 - t) * t - 1) * t, (3 * t - 5) * t * t + 2, ((4 - 3 * t) * t + 1) * t, (t - 1) * t * t) / 2.0;
}

using AnyHeights = std::variant<GlobeMap<std::uint16_t>, GlobeMap<float>>;

AnyHeights heightsOf(const PlanetOptions& options)
{
    if (options.elevation.metres.pixels)
        return GlobeMap(options.elevation.metres, options.elevation);
    return GlobeMap(options.heightMap);
}

} // namespace

HeightSampler::HeightSampler(const PlanetOptions& options)
    : m_map(heightsOf(options)), m_bounds(options.elevation.metres.pixels ? options.elevation : ElevationMap()),
      m_isTrue(m_bounds.metres.pixels || options.heightRange.x != options.heightRange.y), m_relief(options.relief)
{
    if (m_bounds.metres.pixels)
        fitHeights(m_bounds.metres, options);
    else if (m_isTrue)
        fitHeights(options.heightMap, options);
    std::visit([&](const auto& map) { survey(map, options); }, m_map);
}

template <class Pixel>
void HeightSampler::fitHeights(const Image<Pixel>& map, const PlanetOptions& options)
{
    const std::span pixels = map.all();
    if (!std::ranges::all_of(pixels, [](Pixel value) { return std::isfinite(value); }))
        throw OptionError("Every height of an elevation map must be a finite number.");
    const auto [least, greatest] = std::ranges::minmax(pixels);
    const glm::dvec2 metres =
        options.heightRange.x != options.heightRange.y ? options.heightRange : glm::dvec2(least, greatest);
    // The spline overshoots a little.
    m_relief =
        std::max({options.relief, 1.05 * std::max(std::abs(metres.x), std::abs(metres.y)) / options.radius, 1e-9});
    const double unit = m_relief * options.radius;
    m_valuesPerRelief = least < greatest ? (double(greatest) - least) / (metres.y - metres.x) * unit : unit;
    m_heightAtZero = metres.x / unit - least / m_valuesPerRelief;
}

template <class Pixel>
void HeightSampler::survey(const GlobeMap<Pixel>& map, const PlanetOptions& options)
{
    const glm::ivec2 size = map.size();
    m_pixelsAround = size.x * (360 / (m_bounds.east - m_bounds.west));
    for (int x = 0; x < size.x; ++x)
        m_poles += glm::dvec2(map.at(x, 0), map.at(x, size.y - 1)) / double(size.x);
    if (options.seaLevel <= -1)
        return;

    const double sea = m_isTrue ? options.seaLevel * options.relief / m_relief : options.seaLevel;
    // A JPEG's black is not quite 0.
    const double flatUpTo =
        std::is_same_v<Pixel, float> ? 0 : std::clamp((sea - m_heightAtZero) * m_valuesPerRelief, 0.0, 600.0);
    const glm::ivec2 stride = size / 512 + 1;
    double area = 0;
    double flat = 0;
    for (int y = 0; y < size.y; y += stride.y) {
        const double weight = std::cos(glm::radians(map.latitudeOf(y)));
        for (int x = 0; x < size.x; x += stride.x) {
            const double value = map.at(x, y);
            area += weight;
            flat += value >= 0 && value <= flatUpTo ? weight : 0;
            m_drowned += heightOf(value) <= sea + 1e-12 ? weight : 0;
        }
    }
    m_drowned /= area;
    if (flat > 0.01 * area && openSeaHeight() <= sea + 1e-12)
        m_seaUpTo = flatUpTo;
}

template <class Pixel>
HeightSampler::Sample HeightSampler::sample(const GlobeMap<Pixel>& map, const glm::dvec3& direction) const
{
    const glm::dvec2 pixel = map.pixelOf(placeOf(direction));
    const glm::ivec2 first = glm::floor(pixel);
    const glm::dvec4 across = splineWeights(pixel.x - first.x);
    const glm::dvec4 down = splineWeights(pixel.y - first.y);
    double value = 0;
    double openSea = 0;
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 4; ++column) {
            const Pixel stored = map.at(first.x + column - 1, first.y + row - 1);
            value += across[column] * down[row] * stored;
            openSea += stored >= 0 && stored <= m_seaUpTo ? across[column] * down[row] : 0;
        }
    }
    // All longitudes meet at a pole, so they must agree there.
    if (m_bounds.goesRound() && (direction.y > 0 ? m_bounds.north : -m_bounds.south) >= 90) {
        const double fromPole = direction.y > 0 ? pixel.y - map.pixelOf({90, 0}).y : map.pixelOf({-90, 0}).y - pixel.y;
        value = glm::mix(m_poles[direction.y > 0 ? 0 : 1], value, glm::smoothstep(0.0, 0.5, fromPole));
    }
    return {heightOf(value), std::clamp(openSea, 0.0, 1.0)};
}

HeightSampler::Sample HeightSampler::at(const glm::dvec3& direction) const
{
    return std::visit([&](const auto& map) { return sample(map, direction); }, m_map);
}

double HeightSampler::shareAt(const glm::dvec3& direction) const
{
    const glm::dvec2 place = placeOf(direction);
    const double height = m_bounds.north - m_bounds.south;
    const double width = m_bounds.east - m_bounds.west;
    const double narrowing = std::cos(glm::radians(place.x));
    const glm::dvec2 outside(std::max(m_bounds.south - place.x, place.x - m_bounds.north),
                             (std::abs(std::remainder(place.y - (m_bounds.west + width / 2), 360)) - width / 2) *
                                 narrowing);
    const double rim = std::min(0.3 * std::min(height, width), 3.0);
    return ease(rim, 0, glm::length(glm::max(outside, 0.0)));
}

glm::vec3 sampleColor(const GlobeMap<glm::u8vec4>& map, const glm::dvec3& direction)
{
    const auto colorAt = [&](int x, int y) { return glm::vec3(map.at(x, y)); };
    return filterLinearly(map.pixelOf(placeOf(direction)), colorAt) / 255.0F;
}

} // namespace tessera::planet
