#pragma once

#include <glm/vec3.hpp>

#include <vector>

// For SubdivideOptions::selection.

namespace tessera {

/// Where on a model the work is done. Places are in the model's world, at rest. It starts as the whole surface, or as
/// nothing if there are picks, or if it has only dabs and the first paints. The members then apply in their order.
struct Selection {
    struct Direction {
        glm::dvec3 towards{0, 1, 0};
        double degrees = 0;

        bool operator==(const Direction&) const = default;
    };
    /// One touch of a round brush. It does not reach through to the back of a wall.
    struct Dab {
        glm::dvec3 centre{0};
        double radius = 0;
        bool erases = false;

        bool operator==(const Dab&) const = default;
    };

    /// Each adds the smooth region around the nearest point of the surface.
    std::vector<glm::dvec3> picks;
    /// Each takes such a region away.
    std::vector<glm::dvec3> skips;
    /// With any, only the faces stay that are within the angle of one of them.
    std::vector<Direction> facing;
    std::vector<Dab> dabs;
    bool isInverted = false;

    bool operator==(const Selection&) const = default;
};

/// The most picks, skips, directions or dabs that a Selection may have of each.
inline constexpr std::size_t mostSelectionSteps = 20'000;

} // namespace tessera
