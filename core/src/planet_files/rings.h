#pragma once

#include <tessera/mesh.h>

#include <glm/glm.hpp>

#include <functional>

namespace tessera::planet {

/// A run of vertices, evenly spaced from longitude 0 eastwards. A pole has one.
struct Ring {
    std::uint32_t first;
    std::uint32_t count;
};

/// Points about equally far apart, on circles of latitude from the north pole to the south pole.
struct RingedBall {
    /// `steps` is from pole to pole.
    explicit RingedBall(int steps);

    /// Calls visit(point) for each that is within an angle of a direction, and for some just beyond.
    void forEachNear(const glm::dvec3& direction, double angle, const std::function<void(std::uint32_t)>& visit) const;

    /// In radians, between rings and at most between neighbours on one.
    double step;
    std::vector<Ring> rings;
    Buffer<glm::dvec3> directions;
};

/// The triangles between two rings. They face outwards if `upper` is the northern one.
void joinRings(Mesh& mesh, const Ring& upper, const Ring& lower);

} // namespace tessera::planet
