#pragma once

#include <tessera/model.h>

#include <algorithm>
#include <cfloat>

namespace tessera::inline models {

struct Box {
    void add(const glm::dvec3& point)
    {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    [[nodiscard]] bool isEmpty() const { return low.x > high.x; }
    [[nodiscard]] glm::dvec3 size() const { return isEmpty() ? glm::dvec3(0) : high - low; }
    [[nodiscard]] double longestSide() const { return std::max({size().x, size().y, size().z}); }

    glm::dvec3 low{DBL_MAX};
    glm::dvec3 high{-DBL_MAX};
};

/// Which end of each axis one of a box's eight corners is at.
inline glm::bvec3 bitsOf(int corner)
{
    return {(corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0};
}

/// In its own coordinates.
Box boxOf(const Shape& shape);

/// Round the shapes' own boxes, as they are placed at rest. It reads each vertex once, however often it is placed.
Box roughBounds(const Model& model);

} // namespace tessera::inline models
