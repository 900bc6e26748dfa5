#include <tessera/planet_stream.h>

#include "planet/patches/patch.h"

#include <algorithm>
#include <cassert>

namespace tessera {

glm::dvec3 PlacedPatch::position(int vertex) const
{
    assert(patch && vertex >= 0 && vertex < patchSide * patchSide);
    const float own = planet::morphOf(*this, vertex);
    const PatchVertex& stored = patch->vertices[vertex];
    return (glm::dvec3(stored.whole) + glm::dvec3(stored.remainder) + glm::dvec3(stored.toCoarse * (1 - own))) *
           patch->unit;
}

double drawnRadius(std::span<const PlacedPatch> patches, const glm::dvec3& direction)
{
    double radius = 0;
    for (const PlacedPatch& placed : patches) {
        const OrientedBox& box = placed.patch->bounds;
        if (glm::distance(box.centre, direction * glm::length(box.centre)) > 1.5 * glm::length(box.halfSize))
            continue;
        for (const glm::u16vec3& triangle : patchTriangles(placed.stitch)) {
            const glm::dvec3 corner = placed.position(triangle.x);
            const glm::dvec3 first = placed.position(triangle.y) - corner;
            const glm::dvec3 second = placed.position(triangle.z) - corner;
            const glm::dvec3 normal = glm::cross(first, second);
            const double along = glm::dot(corner, normal) / glm::dot(direction, normal);
            const glm::dvec3 hit = direction * along - corner;
            const glm::dvec2 weights =
                glm::dvec2(glm::dot(glm::cross(hit, second), normal), glm::dot(glm::cross(first, hit), normal)) /
                glm::dot(normal, normal);
            if (weights.x > -1e-4 && weights.y > -1e-4 && weights.x + weights.y < 1 + 1e-4)
                radius = std::max(radius, along);
        }
    }
    return radius;
}

} // namespace tessera
