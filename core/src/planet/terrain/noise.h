#pragma once

#include <glm/glm.hpp>

#include <array>
#include <cstdint>

namespace tessera::planet {

inline constexpr std::size_t blockSize = 128;

struct alignas(64) PointBlock {
    std::array<double, blockSize> x;
    std::array<double, blockSize> y;
    std::array<double, blockSize> z;
};

using NoiseBlock = std::array<double, blockSize>;
using FloatBlock = std::array<float, blockSize>;

/// One layer of noise, turned and shifted by its seed so that no two layers' lattices line up.
struct Octave {
    /// `frequency` is lattice cells to a unit of length, up to 4e8 on the unit sphere.
    Octave(double frequency, std::uint64_t seed);

    double frequency;
    glm::dmat3 toCubes;
    glm::dmat3 toSimplices;
    glm::dvec3 offset;
    std::uint32_t salt;
};

/// The lattice cell is always found in doubles. The rest is twice as fast in floats, but their rounding in an octave
/// that is kilometres high would roughen the ground by a centimetre.
enum class Precision { Float, Double };

// These give the same bits on every instruction set.

/// Simplex noise (Perlin, 2001), mostly within ±1.
void simplexNoise(const Octave& octave, Precision precision, const PointBlock& points, NoiseBlock& values);
/// The same as with Precision::Float.
void floatNoise(const Octave& octave, const PointBlock& points, FloatBlock& values);

/// Scattered bowls with raised rims, up to 1 deep.
void craterNoise(const Octave& octave, Precision precision, const PointBlock& points, NoiseBlock& values);

struct alignas(64) VectorBlock {
    FloatBlock x;
    FloatBlock y;
    FloatBlock z;
};

/// Curl noise (Bridson and others, 2007): vectors whose parts are each mostly within ±1. It neither crowds nor spreads
/// the points that it moves.
void curlNoise(const Octave& octave, const PointBlock& points, VectorBlock& vectors);

inline glm::dvec3 pointAt(const PointBlock& points, std::size_t at)
{
    return {points.x[at], points.y[at], points.z[at]};
}

/// For a PointBlock or a VectorBlock.
template <class Block, class Vector>
void setVector(Block& block, std::size_t at, const Vector& vector)
{
    block.x[at] = vector.x;
    block.y[at] = vector.y;
    block.z[at] = vector.z;
}

inline PointBlock shifted(const PointBlock& points, const glm::dvec3& shift)
{
    PointBlock moved;
    for (std::size_t at = 0; at < blockSize; ++at)
        setVector(moved, at, pointAt(points, at) + shift);
    return moved;
}

/// A wave's phase at each point. Both fade to 0 where a stripe forks.
struct alignas(64) PhaseBlock {
    FloatBlock cosine;
    FloatBlock sine;
};

/// Phasor noise (Tricard and others, 2019): stripes whose phase runs along `across`, by as many turns to a cell as
/// that is long. Each lattice point has a wave of its own, so the direction may change from place to place.
void stripeNoise(const Octave& octave, const PointBlock& points, const VectorBlock& across, PhaseBlock& phases);

using NoiseKernel = void (*)(const Octave&, Precision, const PointBlock&, NoiseBlock&);

} // namespace tessera::planet
