#pragma once

#include <glm/glm.hpp>

#include <span>
#include <vector>

namespace tessera::inline unwrapping {

/// The border of a flat chart, which is on the left of each side.
struct Side {
    glm::dvec2 start;
    glm::dvec2 end;
};
using Outline = std::vector<Side>;

inline double perpDot(const glm::dvec2& a, const glm::dvec2& b)
{
    return a.x * b.y - a.y * b.x;
}

/// In the frame whose first axis is that unit vector.
inline glm::dvec2 inFrameOf(const glm::dvec2& axis, const glm::dvec2& point)
{
    return {glm::dot(axis, point), perpDot(axis, point)};
}

double areaOf(std::span<const Side> outline);

struct TurnedBox {
    glm::dvec2 axis;
    /// In the frame of that.
    glm::dvec2 low;
    glm::dvec2 high;

    [[nodiscard]] glm::dvec2 size() const { return high - low; }
};

TurnedBox boxAround(std::span<const Side> outline, const glm::dvec2& axis);

/// About the one with the least area.
TurnedBox tightestBoxAround(std::span<const Side> outline);

/// Sides that only touch do not cross, as on the two banks of a cut.
bool crossesItself(std::span<const Side> outline);

} // namespace tessera::inline unwrapping
