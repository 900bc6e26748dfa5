#pragma once

#include "subdivide/loop_rules.h"
#include "subdivide/tessellation_grid.h"

namespace tessera {

inline TessellationGrid gridOf(const WeldedSurface& surface, std::size_t frequency)
{
    return {surface.triangles, surface.edges, surface.positions.size(), frequency};
}

/// From one value for each vertex of the surface, one for each point of gridOf(surface, frequency).
/// Those inside collapsed triangles are left uninitialised.
Buffer<glm::vec3> applyLoopRules(const WeldedSurface& surface, const LoopRules& rules, Buffer<glm::vec3> values,
                                 std::size_t frequency, const JobControl& job);

} // namespace tessera
