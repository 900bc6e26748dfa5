#pragma once

#include "planet/terrain/noise.h"

// Gullies without a simulation, after the idea of Clay John, Felix Westin and Rune Skovbo Johansen. Each octave is
// stripes that run downhill on the slope that the octaves before it left, so gullies branch. An octave fades out on
// the ridges and in the beds of those before it, which keeps both sharp. Every point stands alone, so patches agree.

namespace tessera::planet {

/// The state of the filter at each point of a block. Slopes are in units of height to a radian.
struct Gullies {
    VectorBlock up;
    VectorBlock slope;
    /// How steep the land is hereabouts, which sets the depth.
    FloatBlock scale;
    /// From 1 where the next octave shows in full to 0 where it takes the value of `crest`.
    FloatBlock mask;
    /// From −1 in a bed to 1 on a ridge.
    FloatBlock crest;
    FloatBlock height{};
    /// Of ridges. A sharp one needs the finest squares along it, however far away.
    float bluntness = 0.05F;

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
        const float depth = sideSlope / (6.2831853F * float(octave.frequency));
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

    /// Rises from 0 with a blunted corner, which is what makes a ridge, and levels off at 1.
    [[nodiscard]] float onset(float value) const
    {
        const float left = std::max(1 - value * value / (value + bluntness), 0.0F);
        return 1 - left * left;
    }
};

} // namespace tessera::planet
