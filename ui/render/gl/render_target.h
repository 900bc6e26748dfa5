#pragma once

#include "render/gl/gl_objects.h"

#include <glm/glm.hpp>

#include <optional>

namespace tessera::ui {

/// An off-screen colour and depth buffer.
class RenderTarget {
public:
    /// Throws Error if the driver cannot make it.
    RenderTarget(const glm::ivec2& size, int samples);

    /// Keeps the one that is there if it is large enough, so that a change of resolution takes no new memory.
    static const RenderTarget& atLeast(std::optional<RenderTarget>& target, const glm::ivec2& size, int samples);

    [[nodiscard]] GLuint color() const { return m_color.name(); }
    [[nodiscard]] GLuint framebuffer() const { return m_framebuffer.name(); }

private:
    glm::ivec2 m_size;
    int m_samples;
    GlFramebuffer m_framebuffer;
    GlRenderbuffer m_color;
    GlRenderbuffer m_depth;
};

} // namespace tessera::ui
