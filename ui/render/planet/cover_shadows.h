#pragma once

#include "render/planet/planet_air.h"

namespace tessera::ui {

/// The depth of plants and stones as the sun sees them, in a near cascade and a far one around the ground below the
/// eye. cover_shadows.glsl reads it.
class CoverShadows {
public:
    static constexpr int cascades = 2;

    CoverShadows();

    /// Calls draw(cascade) with the target in place, and then puts back the one that was.
    void render(const TerrainItem& item, const std::function<void(int)>& draw);
    /// From metres from the eye to within ±1 across a cascade.
    [[nodiscard]] const glm::mat4& toCascade(int cascade) const { return m_toCascade[std::size_t(cascade)]; }
    /// Half a cascade's width, in metres.
    [[nodiscard]] double reachOf(int cascade) const;
    /// Whether it would show there.
    [[nodiscard]] bool holds(int cascade, const GroundCover& cover) const;
    /// For a program that reads it, whose places are in units of so many metres.
    void setUniforms(const Program& program, double unit) const;

private:
    GlTexture m_depth;
    GlFramebuffer m_framebuffer;
    double m_nearReach = 1;
    std::array<glm::mat4, cascades> m_toCascade{};
};

} // namespace tessera::ui
