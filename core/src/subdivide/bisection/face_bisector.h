#pragma once

#include "subdivide/bisection/bisection_count.h"
#include "subdivide/bisection/midpoints.h"
#include "subdivide/curved/curved.h"
#include "subdivide/fine_mesh.h"

#include <map>

namespace tessera::inline subdivision {

/// The squared length that the edges at each old vertex may have, if it is the end of a held edge.
using HeldLengths = std::map<std::array<float, 3>, double>;

/// What all the meshes of a group are split by.
struct BisectionRules {
    EdgeLimit limit;
    HeldLengths heldLengths;
    Corners corners;
    /// Null for the linear scheme.
    std::unique_ptr<const CurvedSurface> curved;
};

/// Old faces that have been split, each with vertices of its own: its three corners, and then the new ones.
struct SplitFaces {
    struct Vertex {
        glm::vec3 position;
        /// Barycentric.
        glm::vec3 weights;
        /// If it is on an old edge, the two that it lies between. Otherwise both are 0.
        glm::uvec2 between;
    };

    /// The arrays keep their room.
    void clear()
    {
        vertices.clear();
        triangles.clear();
        ends.clear();
        midpoints.clear();
    }

    Buffer<Vertex> vertices;
    Buffer<glm::uvec3> triangles;
    /// For each face, how many vertices and triangles there are with it.
    std::vector<std::pair<std::size_t, std::size_t>> ends;
    Midpoints midpoints;
};

/// Adds a face to `split`. `check` is told now and then how many triangles that has.
void bisectFace(const BisectionRules& rules, const PnTriangle& surface, unsigned heldEdges, bool isCollapsed,
                SplitFaces& split, const std::function<void(std::size_t)>& check);

} // namespace tessera::inline subdivision
