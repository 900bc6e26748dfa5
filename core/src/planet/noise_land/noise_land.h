#pragma once

#include "planet/terrain/octaves.h"
#include "planet/terrain/terrain.h"

namespace tessera::planet {

/// The land of every preset but Tectonic, and the detail on a height map. Saved scenes rely on its every bit.
class NoiseLand final : public Land {
public:
    /// Both must outlive it.
    NoiseLand(const Terrain& terrain, const std::optional<HeightSampler>& map, NoiseKernel noise);

    void sample(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const override;

private:
    struct Block;
    /// The frequencies between which noise may add to a height map, or from 0 if there is none.
    struct Band {
        double coarsest;
        /// On true heights bumps are next to flat, so those of all sizes can stay as patterns to colour by.
        double coarsestBumps;
        double finest;
    };

    template <class Add>
    void forEachOctave(std::span<const Layer> layers, const PointBlock& points, double finest, NoiseKernel kernel,
                       const Add& add) const;
    void layOutPlainLand(Series& series, const Band& band);
    void layOutWeatheredLand(Series& series, const Band& band);
    void layOutErosion(Series& series, const Band& band);
    void keepHeightsTrue(double metre);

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

    const PlanetOptions& m_options;
    const std::optional<HeightSampler>& m_map;
    double m_mountainFrequency;
    NoiseKernel m_noise;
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
