#pragma once

#include "planet/patches/tile.h"

#include <bit>

// A patch's triangles are the leaves of a binary tree of right triangles, each cut at the middle of its hypotenuse.
// Any part of that tree is a mesh without cracks, provided that a vertex comes only after its parents
// (Lindstrom and Pascucci, 2002).

namespace tessera::planet {

inline constexpr int patchVertices = patchSide * patchSide;
inline constexpr int patchMiddle = patchVertices / 2;
inline constexpr std::array<int, 4> patchCorners = {0, patchCells, patchVertices - 1, patchVertices - patchSide};

inline glm::ivec2 gridOf(int vertex)
{
    return {vertex % patchSide, vertex / patchSide};
}

/// The two triangles that a vertex cuts, or on a patch's edge the one. Vertices outside the patch are −1.
struct Diamond {
    /// Of the hypotenuse.
    std::array<std::int16_t, 2> ends{};
    /// At the right angles.
    std::array<std::int16_t, 2> parents{};
    std::array<std::int16_t, 4> children{};
};

/// For each vertex but the corners. The diagonal of the whole patch follows that of the level above.
std::span<const Diamond, patchVertices> diamondsOf(const TerrainTile& tile);

/// What leaving out a vertex costs, in metres. Both cover all its descendants.
struct VertexError {
    /// How far its diamond may lie from the true surface.
    float error = 0;
    /// How far from the vertex that can be.
    float reach = 0;
};

/// From the true positions at a patch's vertices and at the middles of its squares, row by row.
Buffer<VertexError> measureVertices(const TerrainTile& tile, std::span<const glm::dvec3> vertices,
                                    std::span<const glm::dvec3> middles);

} // namespace tessera::planet
