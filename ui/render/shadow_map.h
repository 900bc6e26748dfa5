#pragma once

#include "render/pass.h"

namespace tessera::ui {

/// What the shadow pass draws into: depth as a lamp far away sees it. It is 1 where there is nothing.
class ShadowMap {
public:
    ShadowMap();

    /// Binds and clears it, and gives the context the lamp's view.
    void begin(const ShadowVolume& volume, PassContext& context);

    [[nodiscard]] const GlTexture& texture() const { return m_depth; }
    /// From the world to its coordinates and depth.
    [[nodiscard]] const glm::dmat4& fromWorld() const { return m_fromWorld; }

private:
    GlTexture m_depth;
    GlFramebuffer m_framebuffer;
    glm::dmat4 m_fromWorld{1};
};

} // namespace tessera::ui
