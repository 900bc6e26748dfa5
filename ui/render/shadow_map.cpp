#include "render/shadow_map.h"

#include "render/model/studio_room.h"

#include <glm/gtc/matrix_transform.hpp>

namespace tessera::ui {
namespace {

constexpr int shadowSide = 384;

} // namespace

ShadowMap::ShadowMap()
{
    constexpr float nothing[] = {1, 1, 1, 1};
    bindTexture(ShadowUnit, m_depth);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, shadowSide, shadowSide, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                 nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, nothing);
    glBindFramebuffer(GL_FRAMEBUFFER, m_framebuffer.name());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, m_depth.name(), 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    requireNoGlError("the shadows");
}

void ShadowMap::begin(const ShadowVolume& volume, PassContext& context)
{
    const double radius = volume.radius;
    const glm::dmat4 projection = glm::ortho(-radius, radius, -radius, radius, -radius, radius);
    context.pass = Pass::Shadow;
    context.toView = glm::lookAt(volume.centre, volume.centre - glm::dvec3(studioKeyLight), {0, 1, 0});
    context.projection = projection;
    m_fromWorld =
        glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(0.5)), glm::dvec3(1)) * projection * context.toView;

    glBindFramebuffer(GL_FRAMEBUFFER, m_framebuffer.name());
    glViewport(0, 0, shadowSide, shadowSide);
    beginPass(Pass::Shadow);
    glClear(GL_DEPTH_BUFFER_BIT);
}

} // namespace tessera::ui
