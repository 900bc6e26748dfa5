#include "planet/noise_land/block.h"

#include <algorithm>

namespace tessera::planet {

NoiseLand::NoiseLand(const Terrain& terrain, const std::optional<HeightSampler>& map, NoiseKernel noise)
    : m_options(terrain.options), m_map(map), m_mountainFrequency(terrain.mountainFrequency), m_noise(noise)
{
    const std::uint64_t ownContinents = isWeathered(m_options.preset) ? std::uint64_t(m_options.preset) << 48 : 0;
    Series series(ownContinents | std::uint64_t{m_options.seed} << 16);
    const double coarsest = map ? map->pixelsAround() / 12.0 : 0; // where a cell of noise spans two pixels
    const Band band{coarsest, map && map->isTrue() ? 0 : coarsest, terrain.finestFrequency()};
    for (int axis = 0; axis < 3; ++axis)
        m_warp.push_back(series(1.1, 2, 0.16, 1)[0]);
    m_continents = series(0.75, m_mountainFrequency * 1.3, 1, 0.58);
    m_ranges = series(1.2, m_mountainFrequency / 2 + 2, 1, 0.48);
    m_moisture = series(1.6, 60, 0.8, 0.66);
    if (isWeathered(m_options.preset))
        layOutWeatheredLand(series, band);
    else
        layOutPlainLand(series, band);
    if (m_options.erosion > 0)
        layOutErosion(series, band);
    if (m_map && m_map->isTrue())
        keepHeightsTrue(terrain.metre);
}

/// No mountain, crater or dune is invented, and bumps are only what the eye needs at 2 m.
void NoiseLand::keepHeightsTrue(double metre)
{
    constexpr double highestBump = 0.2; // metres, for each octave at full roughness
    for (std::vector<Layer>* layers : {&m_massifs, &m_ridges, &m_valleys, &m_craters, &m_dunes})
        layers->clear();
    for (Layer& layer : m_detail)
        layer.amplitude = std::min(layer.amplitude / m_options.exaggeration,
                                   highestBump * m_options.roughness * metre / (m_options.relief * m_options.radius));
}

void NoiseLand::layOutPlainLand(Series& series, const Band& band)
{
    const double rough = 2 * m_options.roughness;
    const bool moon = m_options.preset == PlanetPreset::Moon;
    m_detail = series(m_mountainFrequency * 1.4, band.finest, (moon ? 0.02 : 0.016) * rough, 0.465 + 0.02 * rough,
                      band.coarsestBumps);
    if (moon) {
        m_craters = series(2.2, band.finest / 8, 9 * std::min(m_mountainFrequency / 25, 1.0), 0.45, band.coarsest);
        for (Layer& layer : m_craters)
            layer.amplitude = layer.amplitude / (1 + 1.2 * layer.amplitude) * (0.4 + 0.6 * rough);
    } else {
        m_massifs = series(m_mountainFrequency / 3, m_mountainFrequency * 1.5, 0.12, 1, band.coarsest);
        m_ridges = series(m_mountainFrequency, m_mountainFrequency * 100, 0.42, 0.385 + 0.08 * rough, band.coarsest);
    }
}

void NoiseLand::raiseContinents(Block& block) const
{
    PointBlock bent = block.points;
    std::size_t axis = 0;
    for (Block::Values* values : {&bent.x, &bent.y, &bent.z})
        forEachOctave({&m_warp[axis++], 1}, block.points, std::max(block.finest, 2.0), m_noise, sumInto(*values));
    Block::Values inland{};
    Block::Values fault{};
    forEachOctave(m_continents, bent, block.finest, m_noise, sumInto(inland));
    if (m_options.preset == PlanetPreset::Moon) {
        for (std::size_t at = 0; at < blockSize; ++at) {
            block.rugged[at] = ease(-0.4, -0.05, inland[at]);
            block.height[at] = 0.12 * inland[at] + 0.25 * block.rugged[at] - 0.15;
            block.moisture[at] += 3 - 6 * block.rugged[at];
        }
        return;
    }
    // Ranges follow the lines where a second field is 0.
    forEachOctave(m_ranges, bent, block.finest, m_noise, sumInto(fault));
    if (isWeathered(m_options.preset)) {
        raiseRanges(block, inland, fault);
        return;
    }
    const double width = std::clamp(2.5 / m_mountainFrequency, 0.2, 0.55);
    for (std::size_t at = 0; at < blockSize; ++at) {
        const double land = inland[at] - 0.07;
        block.rugged[at] = ease(width, 0, std::abs(fault[at])) * ease(-0.05, 0.22, land) *
                           (0.55 + 0.45 * ease(-0.5, 0.3, block.moisture[at]));
        block.height[at] = 0.13 * land - 0.65 * ease(0.03, 0.6, -land) + 0.32 * block.rugged[at] * block.rugged[at];
    }
}

void NoiseLand::readMap(Block& block) const
{
    for (std::size_t at = 0; at < block.count; ++at) {
        const auto [height, openSea] = m_map->at(pointAt(block.points, at));
        block.height[at] = height;
        block.openSea[at] = float(openSea);
        block.rugged[at] =
            m_options.preset == PlanetPreset::Moon ? 0.3 : 0.3 * ease(0.1, 0.7, block.height[at] - m_options.seaLevel);
    }
}

/// Musgrave's ridged multifractal: each octave is strongest on the crests of the last, which leaves valleys smooth.
void NoiseLand::raiseMountains(Block& block) const
{
    if (std::ranges::max(block.rugged) == 0 || (m_map && m_map->isTrue()))
        return;
    if (isWeathered(m_options.preset)) {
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

void NoiseLand::addDetail(Block& block) const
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

void NoiseLand::sampleBlock(Block& block) const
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
    if (isWeathered(m_options.preset))
        weather(block);
    else
        addDetail(block);
    // No noise may raise islands in a flat sea, which lies just low enough to be wet.
    for (std::size_t at = 0; m_map && at < block.count; ++at)
        block.height[at] += (m_map->openSeaHeight() - 1e-6 - block.height[at]) * ease(0.6F, 0.95F, block.openSea[at]);
}

void NoiseLand::sample(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const
{
    Block block{.points = blockOf(directions), .count = directions.size(), .finest = finest};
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

} // namespace tessera::planet
