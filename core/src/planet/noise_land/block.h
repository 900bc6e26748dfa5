#pragma once

#include "planet/noise_land/noise_land.h"
#include "planet/terrain/ease.h"

// What the files that shape a NoiseLand share.

namespace tessera::planet {

/// Points that are worked on together, and what is known of them so far. Most is as in Ground.
struct NoiseLand::Block {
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
};

template <class Add>
void NoiseLand::forEachOctave(std::span<const Layer> layers, const PointBlock& points, double finest,
                              NoiseKernel kernel, const Add& add) const
{
    // A centimetre of rounding shows only on a fine grid. The released presets keep the bound that gave their bits.
    const bool isFine = finest > (isWeathered(m_options.preset) ? 4e6 : 1e5);
    NoiseBlock values;
    for (const Layer& layer : layers) {
        if (layer.octave.frequency > finest)
            return;
        kernel(layer.octave,
               isFine && layer.octave.frequency < 10 * m_mountainFrequency ? Precision::Double : Precision::Float,
               points, values);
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
