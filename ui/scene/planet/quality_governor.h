#pragma once

#include <algorithm>
#include <cmath>

namespace tessera::ui {

/// Automatic quality: how many times the asked error to allow, so that frames take about as long as they should.
class QualityGovernor {
public:
    /// A still picture has no frame rate to hold, so it is never made coarser. Returns whether the factor changed.
    bool record(double milliseconds, double targetFps, bool moving)
    {
        if (milliseconds <= 0)
            return false;
        // One slow frame, such as the one that compiles a shader, counts for little.
        m_load = std::lerp(m_load, std::min(milliseconds * targetFps / 1000, 3.0), 0.25);
        const double before = m_factor;
        if (m_load > 1.1 && moving)
            m_factor = std::min(m_factor * std::pow(m_load, 0.08), most);
        else if (m_load < 0.75)
            m_factor = std::max(m_factor * std::pow(std::max(m_load, 0.2), 0.08), 1.0);
        return m_factor != before;
    }

    [[nodiscard]] double factor() const { return m_factor; }

private:
    /// Beyond this the pixels cost more than the triangles, and relaxing further only spoils the picture.
    static constexpr double most = 6;

    double m_factor = 1;
    double m_load = 1;
};

} // namespace tessera::ui
