#pragma once

#include "planet/tectonic/river_network.h"
#include "planet/terrain/land.h"
#include "planet/terrain/octaves.h"

namespace tessera::planet {

/// The noise of what is finer than the network of rivers.
struct LandDetail {
    std::vector<Layer> bends;
    std::vector<Layer> gullies;
    std::vector<Layer> dunes;
    /// From the coarsest to the finest: the size of hills, of woods, of trees and of stones.
    std::array<std::vector<Layer>, 4> bumps;
};

/// Small bends are added to the channels by moving the land. Returns the points of the network that have come here.
inline PointBlock onNetwork(const PointBlock& points, const LandDetail& detail, double finest = HUGE_VAL)
{
    PointBlock moved = points;
    VectorBlock curl;
    for (const Layer& layer : detail.bends) {
        if (layer.octave.frequency > finest)
            break;
        curlNoise(layer.octave, points, curl);
        for (std::size_t at = 0; at < blockSize; ++at)
            setVector(moved, at, pointAt(moved, at) + layer.amplitude * glm::dvec3(curl.x[at], curl.y[at], curl.z[at]));
    }
    for (std::size_t at = 0; at < blockSize; ++at)
        setVector(moved, at, glm::normalize(pointAt(moved, at)));
    return moved;
}

/// As Land::sample().
void sampleLand(const RiverNetwork& rivers, const LandDetail& detail, std::span<const glm::dvec3> directions,
                std::span<Ground> ground, double finest);

} // namespace tessera::planet
