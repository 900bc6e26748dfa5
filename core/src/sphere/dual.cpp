// The polar dual: each vertex becomes the plane that touches the sphere there, so every face is exactly flat.

#include "base/parallel.h"
#include "sphere/half_edge_mesh.h"

#include <tessera/error.h>

namespace tessera::inline spheres {
namespace {

/// Where the planes of a triangle's corners meet.
glm::dvec3 poleOf(const HalfEdgeMesh& triangles, std::uint32_t face)
{
    const glm::dvec3& first = triangles.startOf(3 * face);
    const glm::dvec3 normal =
        glm::cross(triangles.startOf(3 * face + 1) - first, triangles.startOf(3 * face + 2) - first);
    return normal / glm::dot(normal, first);
}

void requireConvex(const HalfEdgeMesh& triangles, std::span<const glm::dvec3> poles, const JobControl& job)
{
    parallelForEach(triangles.twins.size(), job, [&](std::size_t halfEdge) {
        const glm::dvec3& across = triangles.endOf(triangles.next(triangles.twins[halfEdge]));
        if (!(glm::dot(poles[halfEdge / 3], across) < 1))
            throw OptionError("Some of these triangles fold inwards, so the faces of their dual would cross. Use the "
                              "method great-circle or the base icosahedron.");
    });
}

} // namespace

SphereFaces dualOf(const HalfEdgeMesh& triangles, const JobControl& job)
{
    SphereFaces dual;
    double furthest = 0;
    for (std::uint32_t face = 0; face < triangles.faces.size(); ++face) {
        dual.points.push_back(poleOf(triangles, face));
        furthest = std::max(furthest, glm::length(dual.points[face]));
    }
    requireConvex(triangles, dual.points, job);
    for (glm::dvec3& point : dual.points)
        point *= glm::length(triangles.points[0]) / furthest;

    Buffer<std::uint32_t> outgoing(triangles.points.size());
    for (std::uint32_t halfEdge = 0; halfEdge < triangles.twins.size(); ++halfEdge)
        outgoing[triangles.faces.corners[halfEdge]] = halfEdge;
    for (const std::uint32_t first : outgoing) {
        std::uint32_t halfEdge = first;
        do {
            dual.faces.corners.push_back(halfEdge / 3);
            halfEdge = triangles.twins[triangles.next(triangles.next(halfEdge))];
        } while (halfEdge != first);
        dual.faces.starts.push_back(std::uint32_t(dual.faces.corners.size()));
    }
    return dual;
}

} // namespace tessera::inline spheres
