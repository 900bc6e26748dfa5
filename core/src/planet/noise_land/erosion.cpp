#include "planet/noise_land/block.h"
#include "planet/terrain/gullies.h"

namespace tessera::planet {

void NoiseLand::layOutErosion(Series& series, const Band& band)
{
    const double first = m_map ? 0.7 * band.coarsest : 2.6 * m_mountainFrequency;
    const double last = std::min(std::max(500 * m_mountainFrequency, 40 * first), band.finest);
    m_gullies = series(first, last, 0.62 * m_options.erosion, 0.9);
}

NoiseLand::Block::Values NoiseLand::guideHeights(const Block& base, const glm::dvec3& shift) const
{
    Block probe = base;
    probe.finest = m_gullies[0].octave.frequency;
    probe.points = shifted(base.points, shift);
    if (m_map)
        readMap(probe);
    raiseMountains(probe);
    forEachOctave(m_craters, probe.points, probe.finest, craterNoise, sumInto(probe.height));
    return probe.height;
}

void NoiseLand::erode(const Block& base, Block& block) const
{
    const bool hasRanges = !m_map && m_craters.empty();
    if (hasRanges && std::ranges::max(base.rugged) == 0)
        return;
    // Along all three axes, since no pair of tangents is smooth over a whole sphere.
    const double step = 0.08 / m_gullies[0].octave.frequency;
    const Block::Values here = guideHeights(base, glm::dvec3(0));
    const std::array moved = {guideHeights(base, {step, 0, 0}), guideHeights(base, {0, step, 0}),
                              guideHeights(base, {0, 0, step})};
    // Gullies as steep as a canyon's wall would overhang.
    const auto steepest = float(0.5 * m_options.exaggeration / std::max(m_options.relief, 1e-9));

    Gullies gullies;
    for (std::size_t at = 0; at < blockSize; ++at) {
        const glm::vec3 up = pointAt(base.points, at);
        const glm::vec3 rise = (glm::dvec3(moved[0][at], moved[1][at], moved[2][at]) - here[at]) / step;
        const glm::vec3 slope = rise - up * glm::dot(rise, up);
        const float steepness = glm::length(slope);
        const auto usual = float(hasRanges ? base.rugged[at] * m_mountainFrequency : 0);
        const auto standing = float((here[at] - base.height[at]) / (base.rugged[at] + 1e-9));
        const float onHeights = 0.25F + 0.75F * ease(-0.2F, 0.1F, standing);
        setVector(gullies.up, at, up);
        setVector(gullies.slope, at, slope);
        gullies.scale[at] = hasRanges ? std::sqrt(0.3F * steepness * steepness + onHeights * onHeights * usual * usual)
                                      : std::min(steepness, steepest);
        gullies.mask[at] = gullies.onset(0.9F * steepness / (gullies.scale[at] + 1e-9F));
        gullies.crest[at] = hasRanges ? 1.3F * ease(-0.2F, 0.25F, standing) - 0.3F : 0;
    }
    for (const Layer& layer : m_gullies) {
        if (layer.octave.frequency > block.finest)
            break;
        gullies.cut(layer.octave, base.points, float(layer.amplitude));
    }
    for (std::size_t at = 0; at < blockSize; ++at) {
        block.height[at] += gullies.height[at];
        block.ridge[at] = gullies.crest[at];
        block.steepness[at] = gullies.scale[at] * float(m_options.relief / m_options.exaggeration);
    }
}

} // namespace tessera::planet
