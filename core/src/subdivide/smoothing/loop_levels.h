#pragma once

#include "subdivide/smoothing/loop_rules.h"
#include "subdivide/tessellation_grid.h"

namespace tessera::inline subdivision {

inline TessellationGrid gridOf(const WeldedSurface& surface, std::size_t frequency)
{
    return {surface.triangles, surface.edges, surface.positions.size(), frequency};
}

/// Point (i, j) of a face; in a collapsed one, the point of its edge or vertex that this falls on.
inline std::size_t pointOfFace(const TessellationGrid& welded, std::size_t face, std::size_t i, std::size_t j)
{
    const glm::uvec3 corners = welded.triangles[face];
    if (corners.x == corners.y)
        return corners.y == corners.z ? corners.x : welded.along(3 * face + 1, j);
    if (corners.y == corners.z)
        return welded.along(3 * face, i + j);
    return corners.z == corners.x ? welded.along(3 * face, i) : welded.at(face, i, j);
}

/// From one value for each vertex of the surface, one for each point of gridOf(surface, frequency).
/// Those inside collapsed triangles are left uninitialised.
Buffer<glm::vec3> applyLoopRules(const WeldedSurface& surface, const LoopRules& rules, Buffer<glm::vec3> values,
                                 std::size_t frequency, const JobControl& job);

/// Where the points of that grid end up. A crease that is left counts as infinitely sharp.
Buffer<glm::vec3> loopLimitPoints(const WeldedSurface& surface, const LoopRules& rules,
                                  std::span<const glm::vec3> points, std::size_t frequency, const JobControl& job);

} // namespace tessera::inline subdivision
