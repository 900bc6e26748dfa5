#include "planet/terrain/terrain.h"

#include "planet/terrain/terrain_block.h"

#include <algorithm>

namespace tessera::planet {
namespace {

/// Bends what lies beyond ±0.8 so that it never passes ±1.
double softLimit(double height)
{
    const double beyond = std::abs(height) - 0.8;
    return beyond <= 0 ? height : std::copysign(0.8 + beyond / (1 + 5 * beyond), height);
}

/// Past a certain steepness, higher mountains are also wider, or they would be needles.
double mountainFrequencyOf(const PlanetOptions& options)
{
    const double usual = std::array{150.0, 25.0, 4.5, 330.0, 200.0}[std::size_t(options.preset)];
    return std::clamp(0.45 / std::max(options.relief, 1e-9), 2.0, usual);
}

std::optional<HeightSampler> heightSamplerFor(const PlanetOptions& options)
{
    checkPlanetOptions(options);
    if (!options.heightMap.pixels && !options.elevation.metres.pixels)
        return std::nullopt;
    return HeightSampler(options);
}

/// The preset's own land, with the same metres to a unit of height as `inForce`.
PlanetOptions surroundingsOf(const PlanetOptions& inForce)
{
    PlanetOptions around = inForce;
    around.elevation = {};
    around.colorMap = {};
    around.relief = std::min(around.relief / around.exaggeration, 0.5);
    around.exaggeration = 1;
    around.erosion = std::max(around.erosion, planetOptions(around.preset).erosion);
    return around;
}

Ground blend(Ground from, const Ground& to, double share)
{
    // A flat sea deepens outwards, or the land around would start in a straight line.
    from.height = glm::mix(from.height, to.height - 0.15 * to.openSea * (1 - share), share);
    for (const auto member : {&Ground::moisture, &Ground::grain, &Ground::openSea, &Ground::woods, &Ground::crowns,
                              &Ground::speckle, &Ground::ridge, &Ground::rugged, &Ground::dunes, &Ground::steepness})
        from.*member = glm::mix(from.*member, to.*member, float(share));
    return from;
}

} // namespace

Terrain::Terrain(const PlanetOptions& planet, NoiseKernel noise)
    : m_map(heightSamplerFor(planet)), given(planet), options(optionsInForce(planet, m_map)),
      mountainFrequency(mountainFrequencyOf(planet)),
      finestDetail(std::max(std::min(0.01, planet.radius * 1e-5), planet.radius * 1e-9)),
      metre(std::min(planet.radius / mountainFrequency / 15'000, 1.0)), m_noise(noise),
      m_warnings(warningsAbout(planet, m_map))
{
    if (options.colorMap.pixels)
        m_colors.emplace(options.colorMap);
    if (options.elevation.isRegional())
        m_surroundings = std::make_unique<const Terrain>(surroundingsOf(options), noise);
    const std::uint64_t ownContinents = isWeathered(options.preset) ? std::uint64_t(options.preset) << 48 : 0;
    Series series(ownContinents | std::uint64_t{options.seed} << 16, m_map,
                  std::min(options.radius / finestDetail / 3, 4e8));
    for (int axis = 0; axis < 3; ++axis)
        m_warp.push_back(series(1.1, 2, 0.16, 1)[0]);
    m_continents = series(0.75, mountainFrequency * 1.3, 1, 0.58);
    m_ranges = series(1.2, mountainFrequency / 2 + 2, 1, 0.48);
    m_moisture = series(1.6, 60, 0.8, 0.66);
    if (isWeathered(options.preset))
        layOutWeatheredLand(series);
    else
        layOutPlainLand(series);
    if (options.erosion > 0)
        layOutErosion(series);
    if (m_map && m_map->isTrue())
        keepHeightsTrue();
}

/// No mountain, crater or dune is invented, and bumps are only what the eye needs at 2 m.
void Terrain::keepHeightsTrue()
{
    constexpr double highestBump = 0.2; // metres, for each octave at full roughness
    for (std::vector<Layer>* layers : {&m_massifs, &m_ridges, &m_valleys, &m_craters, &m_dunes})
        layers->clear();
    for (Layer& layer : m_detail)
        layer.amplitude = std::min(layer.amplitude / options.exaggeration,
                                   highestBump * options.roughness * metre / (options.relief * options.radius));
}

void Terrain::layOutPlainLand(Series& series)
{
    const double rough = 2 * options.roughness;
    const bool moon = options.preset == PlanetPreset::Moon;
    m_detail = series(mountainFrequency * 1.4, series.finest, (moon ? 0.02 : 0.016) * rough, 0.465 + 0.02 * rough,
                      series.coarsestBumps);
    if (moon) {
        m_craters = series(2.2, series.finest / 8, 9 * std::min(mountainFrequency / 25, 1.0), 0.45, series.coarsest);
        for (Layer& layer : m_craters)
            layer.amplitude = layer.amplitude / (1 + 1.2 * layer.amplitude) * (0.4 + 0.6 * rough);
    } else {
        m_massifs = series(mountainFrequency / 3, mountainFrequency * 1.5, 0.12, 1, series.coarsest);
        m_ridges = series(mountainFrequency, mountainFrequency * 100, 0.42, 0.385 + 0.08 * rough, series.coarsest);
    }
}

void Terrain::raiseContinents(Block& block) const
{
    PointBlock warped = block.points;
    std::size_t axis = 0;
    for (Block::Values* values : {&warped.x, &warped.y, &warped.z})
        forEachOctave({&m_warp[axis++], 1}, block.points, std::max(block.finest, 2.0), m_noise, sumInto(*values));
    Block::Values inland{};
    Block::Values fault{};
    forEachOctave(m_continents, warped, block.finest, m_noise, sumInto(inland));
    if (options.preset == PlanetPreset::Moon) {
        for (std::size_t at = 0; at < blockSize; ++at) {
            block.rugged[at] = ease(-0.4, -0.05, inland[at]);
            block.height[at] = 0.12 * inland[at] + 0.25 * block.rugged[at] - 0.15;
            block.moisture[at] += 3 - 6 * block.rugged[at];
        }
        return;
    }
    // Ranges follow the lines where a second field is 0.
    forEachOctave(m_ranges, warped, block.finest, m_noise, sumInto(fault));
    if (isWeathered(options.preset)) {
        raiseRanges(block, inland, fault);
        return;
    }
    const double width = std::clamp(2.5 / mountainFrequency, 0.2, 0.55);
    for (std::size_t at = 0; at < blockSize; ++at) {
        const double land = inland[at] - 0.07;
        block.rugged[at] = ease(width, 0, std::abs(fault[at])) * ease(-0.05, 0.22, land) *
                           (0.55 + 0.45 * ease(-0.5, 0.3, block.moisture[at]));
        block.height[at] = 0.13 * land - 0.65 * ease(0.03, 0.6, -land) + 0.32 * block.rugged[at] * block.rugged[at];
    }
}

void Terrain::readMap(Block& block) const
{
    for (std::size_t at = 0; at < block.count; ++at) {
        const auto [height, openSea] = m_map->at(pointAt(block.points, at));
        block.height[at] = height;
        block.openSea[at] = float(openSea);
        block.rugged[at] =
            options.preset == PlanetPreset::Moon ? 0.3 : 0.3 * ease(0.1, 0.7, block.height[at] - options.seaLevel);
    }
}

/// Musgrave's ridged multifractal: each octave is strongest on the crests of the last, which leaves valleys smooth.
void Terrain::raiseMountains(Block& block) const
{
    if (std::ranges::max(block.rugged) == 0 || (m_map && m_map->isTrue()))
        return;
    if (isWeathered(options.preset)) {
        raiseMassifs(block);
        return;
    }
    // Massifs and passes, or the ridges would be an even net.
    forEachOctave(m_massifs, block.points, block.finest, m_noise, [&](std::size_t at, double noise, double amplitude) {
        block.height[at] += amplitude * noise * block.rugged[at];
    });
    Block::Values weight = block.rugged;
    forEachOctave(m_ridges, block.points, block.finest, m_noise, [&](std::size_t at, double noise, double amplitude) {
        const double crest = 1.05 - std::sqrt(noise * noise + 0.0025);
        block.height[at] += amplitude * weight[at] * (crest * crest - 0.42);
        weight[at] *= 0.58 + 0.5 * crest * crest;
    });
}

void Terrain::addDetail(Block& block) const
{
    Block::Values bumps{};
    Block::Values craters{};
    forEachOctave(m_detail, block.points, block.finest, m_noise, [&](std::size_t at, double noise, double amplitude) {
        bumps[at] += noise * amplitude;
        block.grain[at] += 0.4 * noise;
    });
    forEachOctave(m_craters, block.points, block.finest, craterNoise,
                  [&](std::size_t at, double noise, double amplitude) {
                      craters[at] += noise * amplitude;
                      block.grain[at] += std::max(noise, 0.3 * noise) * 3;
                  });
    for (std::size_t at = 0; at < blockSize; ++at)
        block.height[at] +=
            bumps[at] * (0.3 + 0.6 * ease(0, 0.06, std::abs(block.height[at])) + 0.7 * block.rugged[at]) +
            craters[at] * (0.45 + 0.55 * block.rugged[at]);
}

void Terrain::sampleBlock(Block& block) const
{
    forEachOctave(m_moisture, block.points, block.finest, m_noise, sumInto(block.moisture));
    forEachOctave(m_regions, block.points, block.finest, m_noise, sumInto(block.region));
    if (m_map)
        readMap(block);
    else
        raiseContinents(block);
    const bool erodes = !m_gullies.empty() && m_gullies[0].octave.frequency <= block.finest;
    const std::optional<Block> base = erodes ? std::optional(block) : std::nullopt;
    raiseMountains(block);
    if (base)
        erode(*base, block);
    if (isWeathered(options.preset))
        weather(block);
    else
        addDetail(block);
    // No noise may raise islands in a flat sea, which lies just low enough to be wet.
    for (std::size_t at = 0; m_map && at < block.count; ++at)
        block.height[at] += (m_map->openSeaHeight() - 1e-6 - block.height[at]) * ease(0.6F, 0.95F, block.openSea[at]);
}

void Terrain::sampleOwn(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const
{
    Block block{.count = directions.size(), .finest = finest};
    for (std::size_t at = 0; at < blockSize; ++at)
        setVector(block.points, at, directions[std::min(at, block.count - 1)]);
    sampleBlock(block);
    for (std::size_t at = 0; at < block.count; ++at)
        ground[at] = {m_map ? std::clamp(block.height[at], -1.0, 1.0) : softLimit(block.height[at]),
                      float(block.moisture[at]),
                      float(block.grain[at]),
                      block.openSea[at],
                      block.woods[at],
                      block.crowns[at],
                      block.speckle[at],
                      block.ridge[at],
                      float(block.rugged[at]),
                      block.dunes[at],
                      block.steepness[at]};
}

void Terrain::sampleRegion(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const
{
    std::array<double, blockSize> shares{};
    for (std::size_t at = 0; at < directions.size(); ++at)
        shares[at] = m_map->shareAt(directions[at]);
    const auto [least, most] = std::ranges::minmax(std::span(shares).first(directions.size()));
    if (most > 0)
        sampleOwn(directions, ground, finest);
    if (least == 1)
        return;
    std::array<Ground, blockSize> around{};
    m_surroundings->sampleOwn(directions, around, finest);
    for (std::size_t at = 0; at < directions.size(); ++at)
        ground[at] = shares[at] > 0 ? blend(around[at], ground[at], shares[at]) : around[at];
}

void Terrain::sample(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const
{
    for (std::size_t first = 0; first < directions.size(); first += blockSize) {
        const std::size_t count = std::min(blockSize, directions.size() - first);
        if (m_surroundings)
            sampleRegion(directions.subspan(first, count), ground.subspan(first, count), finest);
        else
            sampleOwn(directions.subspan(first, count), ground.subspan(first, count), finest);
    }
}

double Terrain::radiusAt(const glm::dvec3& direction) const
{
    Ground ground{};
    sample({&direction, 1}, {&ground, 1});
    return radiusOf(ground.height);
}

} // namespace tessera::planet
