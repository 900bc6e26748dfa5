#pragma once

#include <algorithm>
#include <cmath>

namespace tessera::ui {

/// Automatic quality: how many times the asked error to allow, so that frames take about as long as they should.
class QualityGovernor {
public:
    /// A still picture has no frame rate to hold, so it gets the error that was asked for, and the next movement takes
    /// up the factor of the last. Returns whether the factor has changed, or is about to.
    bool record(double milliseconds, double targetFps, bool moving)
    {
        const double before = factor();
        const bool wasAtRest = isAtRest();
        m_stillFor = moving ? 0 : m_stillFor + std::clamp(milliseconds, 16.0, timeToRest / 2);
        if (moving && !wasAtRest && milliseconds > 0)
            follow(milliseconds * targetFps / 1000);
        return factor() != before || (!moving && factor() > 1);
    }

    [[nodiscard]] double factor() const { return isAtRest() ? 1 : m_factor; }

private:
    /// Beyond this the pixels cost more than the triangles, and relaxing further only spoils the picture.
    static constexpr double most = 6;
    /// In milliseconds. A shorter stop is only a pause in a drag.
    static constexpr double timeToRest = 250;

    [[nodiscard]] bool isAtRest() const { return m_stillFor >= timeToRest; }

    void follow(double load)
    {
        // One slow frame, such as the one that compiles a shader, counts for little.
        m_load = std::lerp(m_load, std::min(load, 3.0), 0.25);
        if (m_load > 1.1)
            m_factor = std::min(m_factor * std::pow(m_load, 0.08), most);
        else if (m_load < 0.75)
            m_factor = std::max(m_factor * std::pow(std::max(m_load, 0.2), 0.08), 1.0);
    }

    double m_factor = 1;
    double m_load = 1;
    double m_stillFor = 0;
};

} // namespace tessera::ui
