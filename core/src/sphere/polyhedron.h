#pragma once

#include <tessera/sphere.h>

#include <glm/glm.hpp>

#include <array>
#include <vector>

namespace tessera::inline spheres {

/// A solid on the unit sphere whose triangles are all rotations of the first, corner for corner.
struct Polyhedron {
    /// The face that meets an edge first runs forward along it and owns its vertices.
    struct HalfEdge {
        std::uint32_t edge = 0;
        bool forward = true;
        /// The face of its twin, and the corner at which that starts.
        std::size_t twinFace = 0;
        std::size_t twinCorner = 0;
    };
    struct Face {
        std::array<std::uint32_t, 3> corners{};
        std::array<HalfEdge, 3> halfEdges{}; ///< Half-edge k runs from corner k to corner k + 1.
        glm::dmat3 fromFirst{1};
    };

    /// The vertex `step` steps along edge k of a face, both ends included, if every edge has that many `parts`.
    /// Vertices are numbered corners first, and then edge by edge.
    [[nodiscard]] std::uint32_t vertexOnEdge(const Face& face, std::size_t k, std::size_t step, std::size_t parts) const
    {
        if (step == 0 || step == parts)
            return face.corners[(k + step / parts) % 3];
        const HalfEdge& along = face.halfEdges[k];
        return std::uint32_t(corners.size() + along.edge * (parts - 1) + (along.forward ? step : parts - step) - 1);
    }

    std::vector<glm::dvec3> corners;
    std::vector<Face> faces;
    std::uint32_t edgeCount = 0;
};

/// Any base but SphereBase::Uv.
const Polyhedron& polyhedron(SphereBase base);

} // namespace tessera::inline spheres
