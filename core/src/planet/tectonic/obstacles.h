#pragma once

#include "planet/tectonic/river_network.h"

namespace tessera::planet {

/// Without a branch, which would be taken at random.
inline float positivePart(float value)
{
    return (value + std::abs(value)) / 2;
}

/// The reaches that bends keep clear of, with each number in an array of its own so that the test is vectorised.
class Obstacles {
public:
    /// Takes those of the reaches that are near enough to matter to the ones that will bend.
    void reset(std::span<const Reach* const> reaches, std::span<const Reach* const> bending, float metresPerRadian);

    /// Whether the middle of a reach may move there. It takes under half of the room, as a neighbour may take the rest.
    /// The obstacle that starts at `source` is the one that the reach is part of.
    [[nodiscard]] bool allowBend(const Reach& reach, const glm::vec3& middle, const glm::vec3& source) const;

private:
    enum Column : std::uint8_t { From = 0, Chord = 3, Shrink = 6, Channel, ColumnCount };

    float m_metresPerRadian = 1;
    std::vector<const Reach*> m_near;
    std::array<std::vector<float>, ColumnCount> m_columns;
};

} // namespace tessera::planet
