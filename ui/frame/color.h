#pragma once

#include "base/srgb.h"

#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>

#include <array>

namespace tessera::ui {

/// An sRGB colour.
using Color = glm::u8vec3;

constexpr Color rgb(unsigned hex)
{
    return {hex >> 16 & 255, hex >> 8 & 255, hex & 255};
}

using tessera::toLinear;

inline glm::vec3 toLinear(const Color& color)
{
    const glm::vec3 unit = glm::vec3(color) / 255.0F;
    return {toLinear(unit.r), toLinear(unit.g), toLinear(unit.b)};
}

/// Whether dark text reads better on it than light.
inline bool isLight(const Color& color)
{
    return glm::dot(toLinear(color), glm::vec3(0.2126F, 0.7152F, 0.0722F)) > 0.3F;
}

inline constexpr int levelColors = 9;

/// Neighbours in this list are easy to tell apart.
inline Color levelColor(int level)
{
    constexpr std::array<Color, levelColors> colors = {rgb(0x8f6bd8), rgb(0x4a7de0), rgb(0x2fb9cf),
                                                       rgb(0x58bd5a), rgb(0xecc63c), rgb(0xf08a35),
                                                       rgb(0xe2504c), rgb(0xe574bd), rgb(0xe6e1d6)};
    return colors[std::size_t(level) % colors.size()];
}

/// The same colours, in an order in which the first few differ most.
inline Color strutColor(int type)
{
    constexpr std::array<int, levelColors> order = {4, 2, 6, 3, 0, 5, 1, 7, 8};
    return levelColor(order[std::size_t(type) % order.size()]);
}

/// The stops of every heat map, from least to most. Lightness rises all the way.
inline constexpr std::array heatColors = {rgb(0x27306f), rgb(0x2a74a6), rgb(0x39b09a), rgb(0xb5d45a), rgb(0xfff1a8)};

} // namespace tessera::ui
