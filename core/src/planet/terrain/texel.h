#pragma once

#include "planet/patches/tile_samples.h"
#include "planet/terrain/paint.h"

namespace tessera::planet {

/// What a texture holds of one point of a grid.
struct Texel {
    Paint paint;
    /// In steps of the grid; below 0 on water.
    float toCoast;
    glm::vec3 normal;
};

/// Texels wider than a mountain see little of its slopes, so those are steepened by this, as on a relief map.
inline float steepeningFor(const Terrain& terrain, double spacing)
{
    return float(std::clamp(std::sqrt(12 * spacing * terrain.mountainFrequency),
                            isWeathered(terrain.options.preset) ? 1 : 1.2, 3.5));
}

/// The samples need a border.
inline Texel texelAt(const Terrain& terrain, const TileSamples& samples, int x, int y, float steepening)
{
    const glm::vec3 slope = samples.slope(x, y);
    const Paint point =
        paint(terrain, samples.direction(x, y), samples.ground(x, y), glm::length(slope), samples.spacing);
    const glm::vec2 rise(samples.ground(x + 1, y).height - samples.ground(x - 1, y).height,
                         samples.ground(x, y + 1).height - samples.ground(x, y - 1).height);
    return {point, std::min(point.dryness / (glm::length(rise) / 2 + 1e-12F), point.toRiver),
            glm::normalize(glm::vec3(samples.direction(x, y)) - slope * steepening)};
}

} // namespace tessera::planet
