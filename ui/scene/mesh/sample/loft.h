#pragma once

#include <tessera/mesh.h>

#include <glm/glm.hpp>

namespace tessera::ui {

/// A closed surface through a row of ellipses.
struct Loft {
    struct Ring {
        glm::vec3 centre;
        /// To the side and to the front. The first and the last ring have none.
        glm::vec2 radii{0};
    };

    std::vector<Ring> rings;
    int sides = 8;
    /// The seam is opposite.
    glm::vec3 front{0, 0, 1};
    /// Each face has a normal of its own, and the front is a face, not an edge.
    bool isHard = false;
};

/// With normals and UVs. U goes round from the seam, and V from the first ring to the last in even steps.
Mesh makeMesh(const Loft& loft);

/// Along Y.
Loft ellipsoid(const glm::vec3& centre, const glm::vec3& radii, int sides, int bands);

} // namespace tessera::ui
