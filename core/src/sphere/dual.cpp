// The polar dual: each vertex becomes the plane that touches the sphere there, so every face is exactly flat.

#include "base/parallel.h"
#include "sphere/network.h"

#include <tessera/error.h>

namespace tessera {
namespace {

/// Where the planes of a triangle's corners meet.
glm::dvec3 poleOf(const Network& triangles, std::uint32_t face)
{
    const glm::dvec3& first = triangles.startOf(3 * face);
    const glm::dvec3 normal =
        glm::cross(triangles.startOf(3 * face + 1) - first, triangles.startOf(3 * face + 2) - first);
    return normal / glm::dot(normal, first);
}

void requireConvex(const Network& triangles, std::span<const glm::dvec3> poles, const JobControl& job)
{
    parallelForEach(triangles.twins.size(), job, [&](std::size_t side) {
        const glm::dvec3& across = triangles.endOf(triangles.next(triangles.twins[side]));
        if (!(glm::dot(poles[side / 3], across) < 1))
            throw OptionError("Some of these triangles fold inwards, so the faces of their dual would cross. Use the "
                              "method great-circle or the base icosahedron.");
    });
}

} // namespace

Network dualOf(const Network& triangles, const JobControl& job)
{
    Network dual;
    double furthest = 0;
    for (std::uint32_t face = 0; face < triangles.faces.size(); ++face) {
        dual.points.push_back(poleOf(triangles, face));
        furthest = std::max(furthest, glm::length(dual.points[face]));
    }
    requireConvex(triangles, dual.points, subJob(job, 0, 0.3));
    for (glm::dvec3& point : dual.points)
        point *= glm::length(triangles.points[0]) / furthest;

    Buffer<std::uint32_t> sideFrom(triangles.points.size());
    for (std::uint32_t side = 0; side < triangles.twins.size(); ++side)
        sideFrom[triangles.faces.corners[side]] = side;
    for (const std::uint32_t first : sideFrom) {
        std::uint32_t side = first;
        do {
            dual.faces.corners.push_back(side / 3);
            side = triangles.twins[triangles.next(triangles.next(side))];
        } while (side != first);
        dual.faces.starts.push_back(std::uint32_t(dual.faces.corners.size()));
    }
    dual.connect(subJob(job, 0.3, 1));
    return dual;
}

} // namespace tessera
