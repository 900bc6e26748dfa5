#include "render/gl/render_target.h"

#include <tessera/error.h>

#include <fmt/format.h>

namespace tessera::ui {

RenderTarget::RenderTarget(const glm::ivec2& size, int samples) : m_size(size), m_samples(samples)
{
    glBindFramebuffer(GL_FRAMEBUFFER, m_framebuffer.name());
    const auto attach = [&](const GlRenderbuffer& buffer, GLenum format, GLenum attachment) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffer.name());
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.x, size.y);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.name());
    };
    attach(m_color, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attach(m_depth, GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT);
    requireNoGlError("a picture of this size");
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        throw Error(
            fmt::format("The graphics driver cannot draw {}×{} pixels with {} samples.", size.x, size.y, samples));
}

const RenderTarget& RenderTarget::atLeast(std::optional<RenderTarget>& target, const glm::ivec2& size, int samples)
{
    if (!target || target->m_samples != samples || glm::max(target->m_size, size) != target->m_size) {
        target.reset();
        target.emplace(size, samples);
    }
    return *target;
}

} // namespace tessera::ui
