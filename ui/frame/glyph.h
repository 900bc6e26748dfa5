#pragma once

#include <glm/vec2.hpp>

#include <vector>

namespace tessera::ui {

/// A line drawing for an icon, on a square from −12 to 12 with y downwards.
struct Glyph {
    struct Ellipse {
        glm::dvec2 centre;
        glm::dvec2 radii;
    };
    using Points = std::vector<glm::dvec2>;

    std::vector<Ellipse> ellipses;
    std::vector<Points> polylines;
    std::vector<Points> filledPolygons;
};

} // namespace tessera::ui
