#pragma once

#include "planet/terrain/ease.h"
#include "planet/terrain/noise.h"

// The shapes of dry country, which two generators share.

namespace tessera::planet {

/// A staircase with a riser in the middle of each step. `steep` is set to 1 on a riser.
inline double terraced(double height, double step, double& steep)
{
    const double steps = height / step;
    const double whole = std::floor(steps);
    const double part = steps - whole;
    steep = ease(0.13, 0.05, std::abs(part - 0.62));
    // A slope of rubble lies below each wall.
    return step * (whole + 0.12 * part + 0.4 * ease(0.15, 0.75, part) + 0.48 * ease(0.55, 0.69, part));
}

/// For the stripeNoise() of dunes. It blows round the poles, and `turn` bends it towards them.
inline glm::vec3 duneWind(const glm::vec3& up, float turn)
{
    const glm::vec3 east(up.z, 0, -up.x);
    const glm::vec3 blowing = east + turn * glm::cross(up, east);
    return blowing * (1.3F / std::sqrt(glm::dot(blowing, blowing) + 0.01F));
}

/// A sharp crest, with one side steeper than the other.
inline float duneProfile(const PhaseBlock& phases, std::size_t at)
{
    const float sine = phases.sine[at];
    const float cosine = phases.cosine[at];
    const float fromCrest = std::sqrt(sine * sine + (1 - cosine) * (1 - cosine) + 1e-4F);
    return 0.65F - 0.5F * fromCrest + 0.22F * sine;
}

} // namespace tessera::planet
