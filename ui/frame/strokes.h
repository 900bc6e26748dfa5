#pragma once

#include "frame/frame.h"

// How edges are stroked, by the renderer and in an SVG alike. Lengths are in the frame's pixels.

namespace tessera::ui {

inline float strokeWidth(const Frame& frame, const SurfaceStyle& style)
{
    return style.lineWidth.value_or(usualLineWidth) * float(frame.size.y) / 720;
}

/// A hidden edge is this much of that wide, and each of its dashes and gaps this much of it long.
inline constexpr float hiddenWidthShare = 0.6F;
inline constexpr float dashLengthShare = 4;

inline Color inkOf(const Frame& frame, const SurfaceStyle& style)
{
    if (style.shading != Shading::Wireframe)
        return rgb(0x11151d);
    const bool onLight = isLight(frame.background);
    return glm::round(glm::mix(glm::vec3(style.color), glm::vec3(onLight ? 0 : 255), onLight ? 0.6F : 0.4F));
}

} // namespace tessera::ui
