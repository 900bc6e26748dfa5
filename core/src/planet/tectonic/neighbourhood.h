#pragma once

#include "planet/tectonic/river_network.h"

namespace tessera::planet {

/// The reaches around one corner of the blocks, which are all that points within half a block of it depend on. They
/// lie on a plane that touches the planet there, in metres.
struct Neighbourhood {
    /// The lower end, the unit vector upstream, and the rest as Reach has it. `Water` is a half width, or 0 if dry.
    enum Column : std::uint8_t { X, Y, AlongX, AlongY, Length, Bottom, Slope, Water, Floor, IsLake, ColumnCount };
    /// The rows are a multiple of this, filled up with reaches that are too far off to count.
    static constexpr std::size_t padding = 16;

    std::uint64_t network = 0;
    int level = 0;
    GridCell corner;
    glm::dvec3 origin{0};
    /// Level, and as long as there are metres to a radian.
    glm::dvec3 east{0};
    glm::dvec3 north{0};
    /// Heights are counted from this, so that floats hold them to a fraction of a millimetre.
    float datum = 0;
    std::size_t rows = 0;
    /// One column after another.
    std::vector<float> values;

    [[nodiscard]] const float* column(Column which) const { return values.data() + which * rows; }
    [[nodiscard]] glm::vec2 flatten(const glm::dvec3& direction) const
    {
        return {glm::dot(direction - origin, east), glm::dot(direction - origin, north)};
    }
};

/// It stays valid until the thread next asks for one.
const Neighbourhood& neighbourhoodOf(const RiverNetwork& network, int level, const GridCell& corner);

} // namespace tessera::planet
