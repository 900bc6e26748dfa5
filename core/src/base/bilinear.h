#pragma once

#include <glm/glm.hpp>

namespace tessera::inline base {

/// An image between its texels, whose centres are whole numbers, as OpenGL's linear filter has it.
/// fetch(x, y) gives a texel, and decides what lies beyond the borders.
template <class Fetch>
auto filterLinearly(const glm::dvec2& place, const Fetch& fetch)
{
    // Rounded down without std::floor, which is a call on some processors.
    glm::ivec2 first = place;
    first -= glm::ivec2(glm::lessThan(place, glm::dvec2(first)));
    const glm::vec2 past = place - glm::dvec2(first);
    const auto row = [&](int y) { return glm::mix(fetch(first.x, y), fetch(first.x + 1, y), past.x); };
    return glm::mix(row(first.y), row(first.y + 1), past.y);
}

} // namespace tessera::inline base
