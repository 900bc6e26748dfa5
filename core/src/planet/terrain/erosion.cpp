#include "planet/terrain/terrain_block.h"

// Gullies without a simulation, after the idea of Clay John, Felix Westin and Rune Skovbo Johansen. Each octave is
// stripes that run downhill on the slope that the octaves before it left, so gullies branch. An octave fades out on
// the ridges and in the beds of those before it, which keeps both sharp. Every point stands alone, so patches agree.

namespace tessera::planet {
namespace {

constexpr float twoPi = 6.2831853F;

/// The state of the filter at each point of a block. Slopes are in relief to a radian.
struct Gullies {
    using Floats = std::array<float, blockSize>;

    VectorBlock up;
    VectorBlock slope;
    /// How steep the land is hereabouts, which sets the depth.
    Floats scale;
    /// From 1 where the next octave shows in full to 0 where it takes the value of `crest`.
    Floats mask;
    /// From −1 in a bed to 1 on a ridge.
    Floats crest;
    Floats height{};

    /// Level unit vectors, shorter where there is hardly a slope to follow.
    [[nodiscard]] VectorBlock across() const
    {
        VectorBlock level;
        for (std::size_t at = 0; at < blockSize; ++at) {
            const float x = up.y[at] * slope.z[at] - up.z[at] * slope.y[at];
            const float y = up.z[at] * slope.x[at] - up.x[at] * slope.z[at];
            const float z = up.x[at] * slope.y[at] - up.y[at] * slope.x[at];
            const float shorten = 1 / std::sqrt(x * x + y * y + z * z + 0.02F * scale[at] * scale[at] + 1e-12F);
            level.x[at] = x * shorten;
            level.y[at] = y * shorten;
            level.z[at] = z * shorten;
        }
        return level;
    }

    /// `sideSlope` is that of the gullies' sides, as a share of `scale`.
    void cut(const Octave& octave, const PointBlock& points, float sideSlope)
    {
        const VectorBlock level = across();
        PhaseBlock phases;
        stripeNoise(octave, points, level, phases);
        const float depth = sideSlope / (twoPi * float(octave.frequency));
        for (std::size_t at = 0; at < blockSize; ++at) {
            crest[at] += (0.7F * phases.cosine[at] - crest[at]) * mask[at];
            height[at] += 1.4F * depth * scale[at] * crest[at];
            // As if the sides were straight. The jump between two sides is hidden, since the mask is 0 there.
            const float side = -std::copysign(sideSlope * scale[at], phases.sine[at]);
            slope.x[at] += side * level.x[at];
            slope.y[at] += side * level.y[at];
            slope.z[at] += side * level.z[at];
            mask[at] = mask[at] * (1.6F - 0.6F * mask[at]) * onset(1.25F * std::abs(phases.sine[at]));
        }
    }

    /// Rises from 0 with a corner, which is what makes a ridge, and levels off at 1. A corner that was not blunted
    /// would need the finest squares along every ridge, however far away.
    static float onset(float value)
    {
        const float left = std::max(1 - value * value / (value + 0.05F), 0.0F);
        return 1 - left * left;
    }
};

} // namespace

void Terrain::layOutErosion(Series& series)
{
    const double first = m_map ? 0.7 * series.coarsest : 2.6 * mountainFrequency;
    const double last = std::min(std::max(500 * mountainFrequency, 40 * first), series.finest);
    m_gullies = series(first, last, 0.62 * options.erosion, 0.9);
}

Terrain::Block::Values Terrain::guideHeights(const Block& base, const glm::dvec3& shift) const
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

void Terrain::erode(const Block& base, Block& block) const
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
    const auto steepest = float(0.5 * options.exaggeration / std::max(options.relief, 1e-9));

    Gullies gullies;
    for (std::size_t at = 0; at < blockSize; ++at) {
        const glm::vec3 up = pointAt(base.points, at);
        const glm::vec3 rise = (glm::dvec3(moved[0][at], moved[1][at], moved[2][at]) - here[at]) / step;
        const glm::vec3 slope = rise - up * glm::dot(rise, up);
        const float steepness = glm::length(slope);
        const auto usual = float(hasRanges ? base.rugged[at] * mountainFrequency : 0);
        const auto standing = float((here[at] - base.height[at]) / (base.rugged[at] + 1e-9));
        const float onHeights = 0.25F + 0.75F * ease(-0.2F, 0.1F, standing);
        setVector(gullies.up, at, up);
        setVector(gullies.slope, at, slope);
        gullies.scale[at] = hasRanges ? std::sqrt(0.3F * steepness * steepness + onHeights * onHeights * usual * usual)
                                      : std::min(steepness, steepest);
        gullies.mask[at] = Gullies::onset(0.9F * steepness / (gullies.scale[at] + 1e-9F));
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
        block.steepness[at] = gullies.scale[at] * float(options.relief / options.exaggeration);
    }
}

} // namespace tessera::planet
