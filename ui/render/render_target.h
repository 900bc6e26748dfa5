#pragma once

#include "render/gl_objects.h"

#include <glm/glm.hpp>

namespace tessera::ui {

/// An off-screen colour and depth buffer.
class RenderTarget {
public:
    /// Throws Error if the driver cannot make it.
    RenderTarget(const glm::ivec2& size, int samples);

    [[nodiscard]] bool matches(const glm::ivec2& size, int samples) const
    {
        return size == m_size && samples == m_samples;
    }
    [[nodiscard]] GLuint framebuffer() const { return m_framebuffer.name(); }

private:
    glm::ivec2 m_size;
    int m_samples;
    GlFramebuffer m_framebuffer;
    GlRenderbuffer m_color;
    GlRenderbuffer m_depth;
};

} // namespace tessera::ui
