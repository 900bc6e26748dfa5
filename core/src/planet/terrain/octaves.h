#pragma once

#include "planet/terrain/noise.h"

#include <algorithm>
#include <span>
#include <vector>

namespace tessera::planet {

struct Layer {
    Octave octave;
    double amplitude;

    /// For a bold octave, which would sparkle or show the edges of patches if it came in at once.
    [[nodiscard]] double shareAt(double finest) const
    {
        return std::clamp(std::sqrt(finest / octave.frequency) - 0.9, 0.0, 1.0);
    }
};

/// Makes runs of octaves. Their seeds follow the order of the calls, so a released preset's order must stay.
class Series {
public:
    explicit Series(std::uint64_t seed) : m_seed(seed) {}

    /// From `frequency` up to `last`, but without those below `first`.
    std::vector<Layer> operator()(double frequency, double last, double amplitude, double gain, double first = 0)
    {
        // Not quite 2, so that octaves never fall into step.
        constexpr double lacunarity = 2.03;
        std::vector<Layer> layers;
        m_seed += 256;
        for (std::uint64_t own = m_seed; frequency < last; frequency *= lacunarity, amplitude *= gain, ++own) {
            if (frequency >= first)
                layers.push_back({Octave(frequency, own), amplitude});
        }
        return layers;
    }

private:
    std::uint64_t m_seed;
};

/// The directions, and then the last one again until the block is full.
inline PointBlock blockOf(std::span<const glm::dvec3> directions)
{
    PointBlock points;
    for (std::size_t at = 0; at < blockSize; ++at)
        setVector(points, at, directions[std::min(at, directions.size() - 1)]);
    return points;
}

/// The sum of the layers of simplex noise.
inline NoiseBlock sumOf(std::span<const Layer> layers, const PointBlock& points)
{
    NoiseBlock sums{};
    NoiseBlock values;
    for (const Layer& layer : layers) {
        simplexNoise(layer.octave, Precision::Float, points, values);
        const double amplitude = layer.amplitude;
        for (std::size_t at = 0; at < blockSize; ++at)
            sums[at] += values[at] * amplitude;
    }
    return sums;
}

/// Moves the points by noise, of which `layers` has a run for each axis.
inline PointBlock warped(PointBlock points, const std::array<std::vector<Layer>, 3>& layers)
{
    const std::array shifts = {sumOf(layers[0], points), sumOf(layers[1], points), sumOf(layers[2], points)};
    for (std::size_t at = 0; at < blockSize; ++at) {
        const glm::dvec3 shift(shifts[0][at], shifts[1][at], shifts[2][at]);
        setVector(points, at, glm::normalize(pointAt(points, at) + shift));
    }
    return points;
}

} // namespace tessera::planet
