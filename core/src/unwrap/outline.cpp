#include "unwrap/outline.h"

#include <algorithm>

namespace tessera::inline unwrapping {

double areaOf(std::span<const Side> outline)
{
    double twice = 0;
    for (const auto& [start, end] : outline)
        twice += perpDot(start - outline[0].start, end - outline[0].start);
    return twice / 2;
}

TurnedBox boxAround(std::span<const Side> outline, const glm::dvec2& axis)
{
    TurnedBox box{axis, glm::dvec2(HUGE_VAL), glm::dvec2(-HUGE_VAL)};
    for (const Side& side : outline) {
        const glm::dvec2 turned = inFrameOf(axis, side.start);
        box.low = glm::min(box.low, turned);
        box.high = glm::max(box.high, turned);
    }
    return box;
}

TurnedBox tightestBoxAround(std::span<const Side> outline)
{
    constexpr std::size_t mostTried = 24;
    TurnedBox best = boxAround(outline, {1, 0});
    const auto tryAlong = [&](const glm::dvec2& direction) {
        if (direction == glm::dvec2(0))
            return;
        const TurnedBox box = boxAround(outline, glm::normalize(direction));
        best = box.size().x * box.size().y < 0.999 * best.size().x * best.size().y ? box : best;
    };
    for (std::size_t index = 0; index < outline.size(); index += 1 + outline.size() / mostTried)
        tryAlong(outline[index].end - outline[index].start);
    for (int step = 1; step < 8; ++step)
        tryAlong({8 - step, step});
    return best;
}

bool crossesItself(std::span<const Side> outline)
{
    // Each side is moved a little into the chart, which parts those that touch and crosses those that lie on each
    // other.
    constexpr double inset = 3e-7;
    struct Moved {
        Side side;
        const Side* own;
        glm::dvec2 low;
        glm::dvec2 high;
    };
    std::vector<Moved> sides;
    for (const Side& own : outline) {
        const glm::dvec2 along = own.end - own.start;
        const double length = glm::length(along);
        if (length < 10 * inset)
            continue;
        const glm::dvec2 inwards = glm::dvec2(-along.y, along.x) * (inset / length);
        const Side side{own.start + inwards, own.end + inwards};
        sides.push_back({side, &own, glm::min(side.start, side.end), glm::max(side.start, side.end)});
    }
    std::ranges::sort(sides, {}, [](const Moved& moved) { return moved.low.x; });
    const auto parts = [](const Side& line, const Side& other) {
        return perpDot(line.end - line.start, other.start - line.start) *
                   perpDot(line.end - line.start, other.end - line.start) <
               0;
    };
    for (auto a = sides.begin(); a != sides.end(); ++a) {
        for (auto b = a + 1; b != sides.end() && b->low.x <= a->high.x; ++b) {
            if (b->low.y <= a->high.y && a->low.y <= b->high.y && a->own->end != b->own->start &&
                a->own->start != b->own->end && parts(a->side, b->side) && parts(b->side, a->side))
                return true;
        }
    }
    return false;
}

} // namespace tessera::inline unwrapping
