// The rules of Loop's scheme, apart from how a mesh is walked. Edges that are open, shared by more than two triangles
// or wound both ways are creases, as in OpenSubdiv with "edge only" boundaries.
//
//     odd point, on an edge       even point, of valence 6       on a crease
//
//             1/8                      1/16   1/16               odd:    1/2 --*-- 1/2
//            /   \                         \ /
//         3/8--*--3/8              1/16 -- 5/8 -- 1/16           even:   1/8 -- 3/4 -- 1/8
//            \   /                         / \                   corner: stays
//             1/8                      1/16   1/16

#pragma once

#include "mesh/weld.h"

#include <glm/glm.hpp>

namespace tessera::inline subdivision {

// Each mask takes sums of the points that have equal weights.

template <class Point>
Point oddPoint(const Point& twoEnds, const Point& twoOpposite)
{
    return twoEnds * 0.375F + twoOpposite * 0.125F;
}

template <class Point>
Point evenPoint(const Point& old, const Point& sixNeighbours)
{
    return old * 0.625F + sixNeighbours * 0.0625F;
}

inline glm::vec3 oddCreasePoint(const glm::vec3& twoEnds)
{
    return twoEnds * 0.5F;
}

inline glm::vec3 evenCreasePoint(const glm::vec3& old, const glm::vec3& twoNeighbours)
{
    return old * 0.75F + twoNeighbours * 0.125F;
}

/// The even mask of an old vertex, which may have any valence. It is the same at every level.
struct VertexMask {
    /// Of each neighbour that counts; 0 for a corner.
    float weight = 0;
    /// Only its neighbours along creases count.
    bool isOnCrease = false;
};

/// Loop's β: the weight of each neighbour of a smooth vertex.
float smoothWeight(std::uint32_t valence);

/// Which rule each vertex and edge of a surface takes.
struct LoopRules {
    /// A pinned vertex is a corner. The surface's infinitely sharp edges are creases too.
    LoopRules(const WeldedSurface& surface, const std::vector<bool>& pinned);

    Buffer<VertexMask> vertexMasks;
    /// For each edge.
    Buffer<std::uint8_t> isCrease;
    /// Whether any other edge, or a vertex, is sharp for some levels. The masks take no notice of those.
    bool hasFadingCreases = false;
};

} // namespace tessera::inline subdivision
