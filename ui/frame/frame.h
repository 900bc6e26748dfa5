#pragma once

#include "frame/annotations.h"
#include "frame/items.h"

#include <variant>

namespace tessera::ui {

inline constexpr int longestPictureSide = 16384;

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

using Item = std::variant<SurfaceItem, SpheresItem, SkinnedItem, GroundItem, TerrainItem, SkyItem>;

enum class Lighting { Classic, Studio };

/// The sphere in which things cast a shadow.
struct ShadowVolume {
    glm::dvec3 centre{0};
    double radius = 1;
};

struct View {
    Rect rect;
    Camera camera;
    std::vector<Item> items;
    Lighting lighting = Lighting::Classic;
    std::optional<ShadowVolume> shadows;
    /// Only this part of `rect` is drawn.
    std::optional<Rect> crop;
};

/// Where a clip is, in seconds.
struct Timeline {
    double length = 0;
    double seconds = 0;
};

/// Everything that one picture shows.
struct Frame {
    glm::ivec2 size{1};
    Color background{0};
    /// The picture gets alpha 0, premultiplied, in place of the background.
    bool transparent = false;
    int samples = 0;
    std::vector<View> views;
    Annotations annotations;
    Statistics statistics;
    Timeline timeline;
    /// There is nothing to draw yet, so the last picture should stay.
    bool keepsOldPicture = false;
    /// No better picture is being worked on.
    bool settled = true;
    /// Though not settled, it is worth drawing, because its detail arrives piece by piece.
    bool streams = false;
    /// The next picture will differ even if nothing is changed.
    bool animating = false;
};

} // namespace tessera::ui
