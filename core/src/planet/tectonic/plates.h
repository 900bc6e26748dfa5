#pragma once

#include <glm/glm.hpp>

#include <cstdint>
#include <vector>

namespace tessera::planet {

/// What the plates have done to one place. Each is from 0 to about 1, but for the first.
struct Tectonics {
    /// From −1 on oceanic crust to 1 on continental.
    float buoyancy = 0;
    /// Where plates meet: a range with one crest, a plateau behind it, or else an arc of islands beside a trench.
    float range = 0;
    float plateau = 0;
    float arc = 0;
    float trench = 0;
    /// Where they part: a narrow valley along a wide swell.
    float rift = 0;
    float swell = 0;
};

/// The Voronoi cells of a few points on the sphere, each of which turns about an axis of its own.
class Plates {
public:
    /// `widening` multiplies the width of every feature.
    Plates(std::uint64_t seed, int count, double widening);

    [[nodiscard]] Tectonics at(const glm::dvec3& direction) const;

private:
    struct Plate {
        glm::dvec3 centre;
        glm::dvec3 spin;
        double buoyancy;
    };

    /// The most buoyant first, since that one overrides the other.
    std::vector<Plate> m_plates;
    double m_widening;
};

} // namespace tessera::planet
