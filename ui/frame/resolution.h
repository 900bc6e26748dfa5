#pragma once

#include "frame/frame.h"

#include <algorithm>

namespace tessera::ui {

/// The same picture with fewer pixels, and without antialiasing.
inline Frame reduced(Frame frame, double scale)
{
    const auto corner = [&](const glm::ivec2& pixel) { return glm::ivec2(glm::round(glm::dvec2(pixel) * scale)); };
    const auto shrunk = [&](const Rect& rect) {
        return Rect{corner(rect.origin),
                    glm::max(corner(rect.origin + rect.size) - corner(rect.origin), glm::min(rect.size, 1))};
    };
    frame.size = shrunk({.size = frame.size}).size;
    frame.samples = 0;
    for (View& view : frame.views) {
        view.rect = shrunk(view.rect);
        if (view.crop)
            view.crop = shrunk(*view.crop);
    }
    return frame;
}

/// Chooses the resolution of a view that moves, from how long frames have taken.
class MovingResolution {
public:
    /// Of each side; 1 for a renderer that is quick enough.
    [[nodiscard]] double scale() const { return m_scale; }

    void record(double scale, double milliseconds)
    {
        // A whole frame says what the pixels cost at most. The steps after it are halved, so that they settle.
        const double change = std::pow(wantedMilliseconds / std::max(milliseconds, 1.0), scale == 1 ? 0.5 : 0.25);
        const bool isQuick = scale == 1 && milliseconds < 1.5 * wantedMilliseconds;
        m_scale = isQuick ? 1 : std::clamp(scale * change, 0.3, 0.95);
    }

private:
    static constexpr double wantedMilliseconds = 40;

    double m_scale = 1;
};

} // namespace tessera::ui
