#pragma once

#include "planet/map_sampler.h"
#include "planet/noise.h"

#include <optional>
#include <span>
#include <vector>

namespace tessera::planet {

/// The land in one direction.
struct Ground {
    /// From −1 to 1 of the relief. Under the sea, its floor.
    double height;
    /// Two patterns for colouring by, each about ±1: one of regions, and one of every size.
    float moisture;
    float grain;
};

/// Throws OptionError if an option is out of range.
void checkPlanetOptions(const PlanetOptions& options);

/// A planet's true surface.
class Terrain {
public:
    /// A benchmark passes another `noise`.
    explicit Terrain(const PlanetOptions& options, NoiseKernel noise = simplexNoise);

    /// Leaves out octaves above `finest` cells to a radian. Vertices must take them all, or patches would disagree.
    void sample(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest = HUGE_VAL) const;

    /// From the centre to the ground, or to the sea above it, in metres.
    [[nodiscard]] double radiusOf(double height) const
    {
        return options.radius * (1 + options.relief * std::max(height, options.seaLevel));
    }
    [[nodiscard]] double radiusAt(const glm::dvec3& direction) const;

    const PlanetOptions options;
    /// Of the largest mountains, in cells to a radian.
    const double mountainFrequency;
    /// The size of the finest detail, in metres.
    const double finestDetail;

private:
    struct Layer {
        Octave octave;
        double amplitude;
    };
    struct Block;

    template <class Add>
    void forEachOctave(std::span<const Layer> layers, const PointBlock& points, double finest, NoiseKernel kernel,
                       const Add& add) const;
    void raiseContinents(Block& block) const;
    void readMap(std::span<const glm::dvec3> directions, Block& block) const;
    void raiseMountains(Block& block) const;
    void addDetail(Block& block) const;

    NoiseKernel m_noise;
    std::optional<HeightSampler> m_map;
    std::vector<Layer> m_warp;
    std::vector<Layer> m_continents;
    std::vector<Layer> m_ranges;
    std::vector<Layer> m_moisture;
    std::vector<Layer> m_massifs;
    std::vector<Layer> m_ridges;
    std::vector<Layer> m_craters;
    std::vector<Layer> m_detail;
};

} // namespace tessera::planet
