#pragma once

#include "planet/tectonic/land_sampler.h"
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
    [[nodiscard]] const LandDetail& detail() const { return m_detail; }
    /// The inverse of onNetwork().
    [[nodiscard]] glm::dvec3 placeOnLand(const glm::dvec3& point) const;

private:
    void meetOceanShare();

    const PlanetOptions& m_options;
    std::optional<RiverNetwork> m_rivers;
    double m_metresPerRadian;
    LandDetail m_detail;
};

} // namespace tessera::planet
