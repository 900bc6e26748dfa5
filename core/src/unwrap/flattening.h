#pragma once

#include "unwrap/outline.h"

#include <array>
#include <functional>

namespace tessera::inline unwrapping {

/// A triangle's true shape, in its own plane.
struct FlatTriangle {
    /// One without area is given a little.
    explicit FlatTriangle(const glm::dmat3& inSpace);

    std::array<glm::dvec2, 3> corners;
    /// Of the corners' weights.
    std::array<glm::dvec2, 3> gradients;
    double area;
};

/// Joined triangles, with a place in the plane for each vertex.
struct Flattening {
    struct Face {
        glm::uvec3 vertices;
        const FlatTriangle* shape;
    };
    struct Stretch {
        /// The L2 stretch of Sander et al., "Texture Mapping Progressive Meshes", 2001, at the true area. It is 1 for
        /// none.
        double mean;
        /// The largest factor by which a length grows or shrinks, which is infinite if a face is turned over.
        double worst;
    };

    [[nodiscard]] Stretch stretch() const;
    /// Moves the vertices to lower the stretch, until isDone(step) says so.
    void relax(const std::function<bool(int step)>& isDone);
    [[nodiscard]] Outline outline() const;

    std::vector<Face> faces;
    std::vector<glm::dvec2> places;
    /// The ends of each open edge.
    std::vector<glm::uvec2> border;
};

} // namespace tessera::inline unwrapping
