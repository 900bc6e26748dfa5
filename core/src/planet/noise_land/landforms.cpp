#include "planet/noise_land/block.h"
#include "planet/terrain/shapes.h"

#include <utility>

// The land of the terran and desert presets. Frequencies are given in that of the largest mountains.

namespace tessera::planet {
namespace {

/// Detail that is coarser than this bends the line of a cliff, and finer detail lies on its face.
constexpr double cliffDetail = 70;
constexpr double crownDetail = 700;
constexpr double speckleDetail = 6000;

} // namespace

void NoiseLand::layOutWeatheredLand(Series& series, const Band& band)
{
    const double rough = 2 * m_options.roughness;
    const double size = m_mountainFrequency;
    m_regions = series(5, size / 3 + 6, 0.8, 0.7);
    m_valleys = series(size * 0.7, size, 1, 1, band.coarsest);
    m_ridges = series(size * 0.9, size, 1, 1, band.coarsest);
    m_massifs = series(size / 9, size * 1.2, 0.14, 0.9, band.coarsest);
    m_detail = series(size * 1.4, band.finest, 0.012 * rough, 0.465 + 0.02 * rough, band.coarsestBumps);
    if (m_options.preset == PlanetPreset::Desert) {
        // Dunes, smaller ones on their backs, and ripples.
        for (const auto& [frequency, steepness] : {std::pair(28.0, 0.11), {210.0, 0.035}, {60'000.0, 0.06}}) {
            if (size * frequency < band.finest)
                m_dunes.push_back(series(size * frequency, 2 * size * frequency, 3 * steepness / frequency, 1)[0]);
        }
    }
}

void NoiseLand::raiseRanges(Block& block, const Block::Values& inland, const Block::Values& fault) const
{
    const bool desert = m_options.preset == PlanetPreset::Desert;
    const double width = std::clamp(2.5 / m_mountainFrequency, 0.17, 0.55);
    for (std::size_t at = 0; at < blockSize; ++at) {
        const double land = inland[at] + (desert ? 0.6 : -0.04);
        const double range = ease(width, 0.1 * width, std::abs(fault[at])) * ease(-0.04, 0.18, land) *
                             (0.5 + 0.5 * ease(-0.7, 0.2, block.moisture[at] + 0.4 * block.region[at])) *
                             (desert ? 0.75 : 1);
        const double hills = (0.02 + 0.2 * ease(-0.15, 0.8, block.region[at])) * ease(-0.06, 0.05, land);
        block.rugged[at] = range + hills * (1 - range);
        block.height[at] = 0.09 * land - 0.65 * ease(0.03, 0.6, -land) + 0.17 * range * range + 0.2 * block.rugged[at];
    }
}

/// A net of wide valleys along the lines where one octave is 0, with massifs of many heights between them.
void NoiseLand::raiseMassifs(Block& block) const
{
    Block::Values massifs{};
    Block::Values valleys{};
    forEachOctave(m_massifs, block.points, block.finest, m_noise, sumInto(massifs));
    forEachOctave(m_valleys, block.points, block.finest, m_noise, sumInto(valleys));
    // Noise alone has round tops. Its folds give them crests, which erosion sharpens.
    Block::Values crests{};
    forEachOctave(m_ridges, block.points, block.finest, m_noise, [&](std::size_t at, double noise, double amplitude) {
        crests[at] += amplitude * (0.4 - std::sqrt(noise * noise + 0.05));
    });
    // From afar, where the valleys are left out, the land keeps its mean height.
    const double shown = m_valleys.empty() ? 0 : m_valleys[0].shareAt(block.finest);
    for (std::size_t at = 0; at < blockSize; ++at) {
        const double across = valleys[at] + massifs[at];
        const double above =
            glm::mix(0.42, across * across / (0.06 + 0.6 * std::abs(across) + 0.55 * across * across), shown);
        block.height[at] += block.rugged[at] * (above * (0.62 + 0.5 * massifs[at] + 0.36 * shown * crests[at]) - 0.17);
    }
}

void NoiseLand::cutCliffs(Block& block) const
{
    const bool desert = m_options.preset == PlanetPreset::Desert;
    for (std::size_t at = 0; at < blockSize; ++at) {
        const double height = block.height[at];
        double onRiser = 0;
        const double stepped = terraced(height, 0.042, onRiser);
        const double mesas =
            desert ? ease(-0.3, 0.2, block.region[at]) * ease(0.75, 0.3, block.rugged[at]) * ease(0, 0.02, height) : 0;
        // Where hills meet the sea it has cut into them, and left a beach at their foot.
        const double coast = ease(0.04, 0.12, block.rugged[at]) * ease(0.08, 0.01, height);
        const double bluff = ease(0.0006, 0.0016, height);
        block.height[at] += mesas * (stepped - height) + 0.011 * coast * bluff;
        block.steepness[at] += float(mesas * onRiser * 4 * block.rugged[at] + 3 * coast * bluff * (1 - bluff));
    }
}

void NoiseLand::heapDunes(Block& block) const
{
    VectorBlock wind;
    for (std::size_t at = 0; at < blockSize; ++at) {
        block.dunes[at] = float(ease(0.1, 0.035, block.rugged[at]) * ease(0.5, 0.0, block.moisture[at]) *
                                ease(0.002, 0.015, block.height[at] - std::max(m_options.seaLevel, 0.0)));
        setVector(wind, at, duneWind(pointAt(block.points, at), float(0.5 * block.region[at])));
    }
    if (std::ranges::max(block.dunes) == 0)
        return;
    PhaseBlock phases;
    for (const Layer& layer : m_dunes) {
        const double amplitude = layer.amplitude * layer.shareAt(block.finest);
        if (amplitude == 0)
            return;
        stripeNoise(layer.octave, block.points, wind, phases);
        for (std::size_t at = 0; at < blockSize; ++at)
            block.height[at] += amplitude * block.dunes[at] * duneProfile(phases, at);
    }
}

void NoiseLand::weather(Block& block) const
{
    const auto band = [&](double from, double to) {
        const auto firstFrom = [&](double frequency) {
            return std::ranges::lower_bound(m_detail, frequency * m_mountainFrequency, {},
                                            [](const Layer& layer) { return layer.octave.frequency; });
        };
        return std::span(firstFrom(from), firstFrom(to));
    };
    Block::Values bumps{};
    const auto addBand = [&](double from, double to, Block::Floats& pattern, float weight) {
        forEachOctave(band(from, to), block.points, block.finest, m_noise,
                      [&](std::size_t at, double noise, double amplitude) {
                          bumps[at] += noise * amplitude;
                          block.grain[at] += 0.35 * noise;
                          pattern[at] += weight * float(noise);
                      });
    };
    addBand(0, cliffDetail, block.woods, 0.6F);
    for (std::size_t at = 0; at < blockSize; ++at)
        block.height[at] += std::exchange(bumps[at], 0) * (0.35 + 0.6 * block.rugged[at]);
    if (!m_map)
        cutCliffs(block);
    if (!m_dunes.empty())
        heapDunes(block);

    addBand(cliffDetail, crownDetail, block.woods, 0.35F);
    addBand(crownDetail, speckleDetail, block.crowns, 0.9F);
    addBand(speckleDetail, HUGE_VAL, block.speckle, 0.7F);
    for (std::size_t at = 0; at < blockSize; ++at) {
        // Crags on steep ground, and next to nothing on sand.
        const double inland = ease(0.0002, 0.002, std::abs(block.height[at] - m_options.seaLevel));
        const double crags = ease(0.2F, 0.55F, block.steepness[at]);
        block.height[at] += bumps[at] * (0.3 + inland * (1 - block.dunes[at]) * (1.4 + 5 * crags));
    }
}

} // namespace tessera::planet
