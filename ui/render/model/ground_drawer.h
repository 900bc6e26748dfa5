#pragma once

#include "render/shadow_map.h"

namespace tessera::ui {

/// The shadow is softened into a small texture first, since a software renderer cannot afford that at each pixel.
class GroundDrawer {
public:
    /// Call after the shadow pass. It binds a framebuffer of its own.
    void soften(const PassContext& context, const GroundItem& item, const ShadowMap& shadows);
    void draw(const PassContext& context, const GroundItem& item);

private:
    void drawSquare(const PassContext& context, const Program& program, const glm::dmat4& toClip) const;

    GlVertexArray m_square;
    GlFramebuffer m_framebuffer;
    std::optional<GlTexture> m_penumbra;
};

} // namespace tessera::ui
