#pragma once

#include "frame/annotations.h"
#include "frame/items.h"

#include <variant>

namespace tessera::ui {

struct Camera {
    glm::dmat4 view{1};
    double fov = 45; ///< Vertical, in degrees.
    double nearPlane = 0.1;
    double farPlane = 100;
};

/// Device pixels from the top left.
struct Rect {
    glm::ivec2 origin{0};
    glm::ivec2 size{1};
};

using Item = std::variant<SurfaceItem, SpheresItem>;

struct View {
    Rect rect;
    Camera camera;
    std::vector<Item> items;
};

/// Everything that one picture shows.
struct Frame {
    glm::ivec2 size{1};
    Color background{0};
    int samples = 0;
    std::vector<View> views;
    Annotations annotations;
    Statistics statistics;
    /// No better picture is being worked on.
    bool settled = true;
    /// The next picture will differ even if nothing is changed.
    bool animating = false;
};

} // namespace tessera::ui
