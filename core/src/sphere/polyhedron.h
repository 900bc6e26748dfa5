#pragma once

#include <tessera/sphere.h>

#include <glm/glm.hpp>

#include <array>
#include <vector>

namespace tessera {

/// A solid on the unit sphere whose triangles are all rotations of the first, corner for corner.
struct Polyhedron {
    /// One side of a face. The face that meets an edge first runs forward along it and owns its vertices.
    struct Side {
        std::uint32_t edge = 0;
        bool forward = true;
        /// The face across it, and which of that one's sides it is.
        std::size_t faceThere = 0;
        std::size_t sideThere = 0;
    };
    struct Face {
        std::array<std::uint32_t, 3> corners{};
        std::array<Side, 3> sides{}; ///< Side k runs from corner k to corner k + 1.
        glm::dmat3 fromFirst{1};
    };

    std::vector<glm::dvec3> corners;
    std::vector<Face> faces;
    std::uint32_t edgeCount = 0;
};

/// Any base but SphereBase::Uv.
const Polyhedron& polyhedron(SphereBase base);

} // namespace tessera
