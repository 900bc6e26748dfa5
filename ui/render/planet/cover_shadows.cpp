#include "render/planet/cover_shadows.h"

#include <glm/gtc/matrix_transform.hpp>

namespace tessera::ui {
namespace {

constexpr int cascadeSide = 1024;
/// As in cover_shadows.glsl.
constexpr double cascadeRatio = 16;

} // namespace

CoverShadows::CoverShadows()
{
    bindTexture(CoverShadowUnit, m_depth);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, cascades * cascadeSide, cascadeSide, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, nullptr);
    filterAndClamp(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    requireNoGlError("the shadows of plants");
}

double CoverShadows::reachOf(int cascade) const
{
    return m_nearReach * (cascade == 0 ? 1 : cascadeRatio);
}

void CoverShadows::render(const TerrainItem& item, const std::function<void(int)>& draw)
{
    const glm::dvec3 up = glm::normalize(item.light.eye);
    const glm::dvec3 sun = item.light.sun;
    const glm::dvec3 side =
        glm::normalize(glm::cross(sun, std::abs(sun.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0)));
    const glm::dmat3 toSun = glm::transpose(glm::dmat3(side, glm::cross(side, sun), -sun));
    // Both move by whole texels and grow by doubling, or the edges of shadows would crawl.
    m_nearReach = 24 * item.metre * std::exp2(std::ceil(std::log2(std::max(item.altitude / (60 * item.metre), 1.0))));
    const double texel = 2 * reachOf(1) / cascadeSide;
    const glm::dvec3 centre =
        glm::round(toSun * (item.light.eye - up * item.altitude) / texel) * texel - toSun * item.light.eye;
    for (int cascade = 0; cascade < cascades; ++cascade) {
        const glm::dvec3 reach(reachOf(cascade), reachOf(cascade), 2 * reachOf(1));
        m_toCascade[std::size_t(cascade)] =
            glm::translate(glm::scale(glm::dmat4(1), 1.0 / reach), -centre) * glm::dmat4(toSun);
    }

    GLint target = 0;
    std::array<GLint, 4> viewport{};
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &target);
    glGetIntegerv(GL_VIEWPORT, viewport.data());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, m_framebuffer.name());
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, m_depth.name(), 0);
    glDrawBuffer(GL_NONE);
    const bool wasClipped = glIsEnabled(GL_SCISSOR_TEST) == GL_TRUE;
    glDisable(GL_SCISSOR_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    for (int cascade = 0; cascade < cascades; ++cascade) {
        glViewport(cascade * cascadeSide, 0, cascadeSide, cascadeSide);
        draw(cascade);
    }
    (wasClipped ? glEnable : glDisable)(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, GLuint(target));
    glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    bindTexture(CoverShadowUnit, m_depth);
}

bool CoverShadows::holds(int cascade, const GroundCover& cover) const
{
    const float size = cover.height / float(reachOf(cascade));
    const glm::vec2 place = glm::abs(toCascade(cascade) * glm::vec4(cover.fromEye, 1));
    return size > 1.5F / cascadeSide && std::max(place.x, place.y) < 1 + size;
}

void CoverShadows::setUniforms(const Program& program, double unit) const
{
    program.set("coverDepths", CoverShadowUnit);
    program.set("toCoverShadows", glm::scale(toCascade(0), glm::vec3(float(unit))));
}

} // namespace tessera::ui
