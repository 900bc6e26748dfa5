#pragma once

#include <tessera/planet.h>

namespace tessera::planet {

/// Reads a height map as one smooth surface, across its seam and its poles.
class HeightSampler {
public:
    explicit HeightSampler(PlanetMap<std::uint16_t> map);

    /// About −1 to 1.
    [[nodiscard]] double at(const glm::dvec3& direction) const;

private:
    PlanetMap<std::uint16_t> m_map;
    /// The means of the first row and the last.
    glm::dvec2 m_poles{0};
};

/// Each channel from 0 to 1.
glm::vec3 sampleColor(const PlanetMap<glm::u8vec4>& map, const glm::dvec3& direction);

} // namespace tessera::planet
