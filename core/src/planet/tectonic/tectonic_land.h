#pragma once

#include "planet/tectonic/river_network.h"
#include "planet/terrain/octaves.h"
#include "planet/terrain/terrain.h"

namespace tessera::planet {

/// The land of the Tectonic preset: valleys around a network of rivers, and on their sides what is finer than that.
class TectonicLand final : public Land {
public:
    /// The terrain must outlive it.
    explicit TectonicLand(const Terrain& terrain);

    void sample(std::span<const glm::dvec3> directions, std::span<Ground> ground, double finest) const override;
    [[nodiscard]] double widestSpacing() const override
    {
        return 1.5 * cellMetres(finestRiverLevel) / m_metresPerRadian;
    }
    [[nodiscard]] double catchmentAt(const glm::dvec3& direction) const override;

    [[nodiscard]] const RiverNetwork& rivers() const { return *m_rivers; }
    /// Small bends are added to the channels by moving the land. Returns where a point of the network has gone.
    [[nodiscard]] glm::dvec3 placeOnLand(const glm::dvec3& onNetwork) const;

private:
    struct Block;

    void meetOceanShare();
    void shapeValleys(Block& block) const;
    void cutGullies(Block& block) const;
    void addBumps(Block& block, std::size_t band) const;
    static void cutCliffs(Block& block);
    void heapDunes(Block& block) const;

    const PlanetOptions& m_options;
    std::optional<RiverNetwork> m_rivers;
    double m_metresPerRadian;
    std::array<std::vector<Layer>, 3> m_bends;
    std::vector<Layer> m_gullies;
    std::vector<Layer> m_dunes;
    /// From the coarsest to the finest: the size of hills, of woods, of trees and of stones.
    std::array<std::vector<Layer>, 4> m_bumps;
};

} // namespace tessera::planet
