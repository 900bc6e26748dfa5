#pragma once

#include "planet/options.h"
#include "planet/terrain/noise.h"

#include <tessera/diagnostic.h>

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
    /// As HeightSampler::Sample has it.
    float openSea;

    // The rest is known only where the land is weathered.
    /// The grain in three bands, each about ±1: the size of woods, of trees and of stones.
    float woods;
    float crowns;
    float speckle;
    /// From −1 in a gully to 1 on a ridge.
    float ridge;
    /// From 0 on plains to 1 in a range.
    float rugged;
    /// From 0 to 1 in a sea of sand.
    float dunes;
    /// The rise over the run of the hillside, whatever the size of the grid.
    float steepness;
};

/// Whether a preset has the land of landforms.cpp, the ground of biome.cpp, and plants.
inline bool isWeathered(PlanetPreset preset)
{
    return preset == PlanetPreset::Terran || preset == PlanetPreset::Desert;
}

/// A planet's true surface.
class Terrain {
    // First, as `options` depends on it.
    std::optional<HeightSampler> m_map;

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

    /// Whether a direction is not wholly on a regional map.
    [[nodiscard]] bool isOffRegion(const glm::dvec3& direction) const
    {
        return m_surroundings && m_map->shareAt(direction) < 1;
    }
    /// Of the colour map, which there must be.
    [[nodiscard]] glm::vec3 colorAt(const glm::dvec3& direction) const { return sampleColor(*m_colors, direction); }
    [[nodiscard]] const Diagnostics& warnings() const { return m_warnings; }

    const PlanetOptions given;
    /// As optionsInForce() makes them.
    const PlanetOptions options;
    /// Of the largest mountains, in cells to a radian.
    const double mountainFrequency;
    /// The size of the finest detail, in metres.
    const double finestDetail;
    /// What stands for a metre in the size of plants and strata, which on a small planet is less.
    const double metre;

private:
    struct Layer {
        Octave octave;
        double amplitude;
    };
    struct Block;
    class Series;

    template <class Add>
    void forEachOctave(std::span<const Layer> layers, const PointBlock& points, double finest, NoiseKernel kernel,
                       const Add& add) const;
    void layOutPlainLand(Series& series);
    void layOutWeatheredLand(Series& series);
    void layOutErosion(Series& series);
    void keepHeightsTrue();

    /// Of at most `blockSize` points.
    void sampleOwn(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const;
    void sampleRegion(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const;
    void sampleBlock(Block& block) const;
    void raiseContinents(Block& block) const;
    void readMap(Block& block) const;
    void raiseMountains(Block& block) const;
    void addDetail(Block& block) const;

    // In landforms.cpp.
    void raiseRanges(Block& block, const std::array<double, blockSize>& inland,
                     const std::array<double, blockSize>& fault) const;
    void raiseMassifs(Block& block) const;
    void weather(Block& block) const;
    void cutCliffs(Block& block) const;
    void heapDunes(Block& block) const;

    // In erosion.cpp.
    /// The heights that gullies run down, at points that are moved by `shift`.
    [[nodiscard]] std::array<double, blockSize> guideHeights(const Block& base, const glm::dvec3& shift) const;
    /// `base` is the block before its mountains were raised.
    void erode(const Block& base, Block& block) const;

    NoiseKernel m_noise;
    std::optional<GlobeMap<glm::u8vec4>> m_colors;
    /// The land around a regional map.
    std::unique_ptr<const Terrain> m_surroundings;
    Diagnostics m_warnings;
    std::vector<Layer> m_warp;
    std::vector<Layer> m_continents;
    std::vector<Layer> m_ranges;
    std::vector<Layer> m_moisture;
    std::vector<Layer> m_massifs;
    std::vector<Layer> m_ridges;
    std::vector<Layer> m_craters;
    std::vector<Layer> m_detail;
    std::vector<Layer> m_regions;
    std::vector<Layer> m_valleys;
    std::vector<Layer> m_dunes;
    std::vector<Layer> m_gullies;
};

} // namespace tessera::planet
