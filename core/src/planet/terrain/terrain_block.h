#pragma once

#include "planet/terrain/ease.h"
#include "planet/terrain/terrain.h"

// What the files that shape the terrain share.

namespace tessera::planet {

/// Points that are worked on together, and what is known of them so far. Most is as in Ground.
struct Terrain::Block {
    using Values = std::array<double, blockSize>;
    using Floats = std::array<float, blockSize>;

    PointBlock points;
    /// Those past it repeat the last.
    std::size_t count;
    double finest;
    Values height{};
    /// From 0 on plains to 1 in a range, or on a moon's highlands.
    Values rugged{};
    Values moisture{};
    Values grain{};
    /// A pattern of regions, about ±1, that decides between kinds of land.
    Values region{};
    Floats openSea{};
    Floats woods{};
    Floats crowns{};
    Floats speckle{};
    Floats ridge{};
    Floats dunes{};
    Floats steepness{};

    /// For a bold octave, which would sparkle or show the edges of patches if it came in at once.
    [[nodiscard]] double shareOf(const Layer& layer) const
    {
        return std::clamp(std::sqrt(finest / layer.octave.frequency) - 0.9, 0.0, 1.0);
    }
};

/// Makes runs of octaves. Their seeds follow the order of the calls, so a released preset's order must stay.
class Terrain::Series {
public:
    Series(std::uint64_t seed, const std::optional<HeightSampler>& map, double finestDetail)
        : coarsest(map ? map->pixelsAround() / 12.0 : 0), // where a cell of noise spans two pixels
          coarsestBumps(map && map->isTrue() ? 0 : coarsest), finest(finestDetail), m_seed(seed)
    {
    }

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

    /// The frequencies between which noise may add to a height map, or from 0 if there is none.
    const double coarsest;
    /// On true heights bumps are next to flat, so those of all sizes can stay as patterns to colour by.
    const double coarsestBumps;
    const double finest;

private:
    std::uint64_t m_seed;
};

template <class Add>
void Terrain::forEachOctave(std::span<const Layer> layers, const PointBlock& points, double finest, NoiseKernel kernel,
                            const Add& add) const
{
    // A centimetre of rounding shows only on a fine grid. The released presets keep the bound that gave their bits.
    const bool isFine = finest > (isWeathered(options.preset) ? 4e6 : 1e5);
    NoiseBlock values;
    for (const Layer& layer : layers) {
        if (layer.octave.frequency > finest)
            return;
        kernel(layer.octave,
               isFine && layer.octave.frequency < 10 * mountainFrequency ? Precision::Double : Precision::Float, points,
               values);
        const double amplitude = layer.amplitude;
        for (std::size_t at = 0; at < blockSize; ++at)
            add(at, values[at], amplitude);
    }
}

/// For forEachOctave().
inline auto sumInto(std::array<double, blockSize>& sums)
{
    return [&sums](std::size_t at, double noise, double amplitude) { sums[at] += noise * amplitude; };
}

} // namespace tessera::planet
