#pragma once

#include "bake/placed_parts.h"

namespace tessera::inline unwrapping {

using Index = std::uint32_t;
inline constexpr Index noTwin = UINT32_MAX;

/// Parts as one surface, with how much a seam would show at each edge.
struct CutSurface {
    /// They are about 1 across.
    CutSurface(std::span<const PlacedPart> parts, const JobControl& job);

    struct HalfEdge {
        /// None at a border, and unless the edge has just two faces that are wound alike.
        Index twin = noTwin;
        float length = 0;
        /// In radians.
        float fold = 0;
        /// For each unit of its length, up to 1. It is less in a crease and where little sky is seen.
        float visibility = 0;
        /// The parts' normals are far apart across it, so a normal map needs a gutter there.
        bool isHard = false;
    };

    [[nodiscard]] glm::dmat3 cornersOf(std::size_t face) const
    {
        return {positions[triangles[face].x], positions[triangles[face].y], positions[triangles[face].z]};
    }

    Buffer<glm::vec3> positions;
    /// Those of the parts in turn, welded within each shape.
    Buffer<glm::uvec3> triangles;
    std::vector<HalfEdge> halfEdges;
};

} // namespace tessera::inline unwrapping
