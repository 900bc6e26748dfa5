#include "render/model/ground_drawer.h"

#include <glm/gtc/matrix_transform.hpp>

namespace tessera::ui {
namespace {

constexpr int penumbraSide = 192;

glm::dmat4 squareToWorld(const GroundItem& item)
{
    return glm::scale(glm::translate(glm::dmat4(1), item.centre), glm::dvec3(item.radius));
}

} // namespace

void GroundDrawer::drawSquare(const PassContext& context, const Program& program, const glm::dmat4& toClip) const
{
    program.set("squareToClip", glm::mat4(toClip));
    glBindVertexArray(m_square.name());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    ++context.report.drawCalls;
}

void GroundDrawer::soften(const PassContext& context, const GroundItem& item, const ShadowMap& shadows)
{
    glBindFramebuffer(GL_FRAMEBUFFER, m_framebuffer.name());
    if (!m_penumbra) {
        bindTexture(ShadowUnit, m_penumbra.emplace());
        for (const int level : {0, 1})
            glTexImage2D(GL_TEXTURE_2D, level, GL_R8, penumbraSide >> level, penumbraSide >> level, 0, GL_RED,
                         GL_UNSIGNED_BYTE, nullptr);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
        filterAndClamp(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, m_penumbra->name(), 0);
    }
    glViewport(0, 0, penumbraSide, penumbraSide);
    beginPass(Pass::Opaque);
    glDisable(GL_CULL_FACE);
    const Program& program = context.programs.use({.vertex = "ground.vert", .fragment = {"penumbra.frag"}});
    bindTexture(ShadowUnit, shadows.texture());
    program.set("shadowMap", ShadowUnit);
    program.set("squareToShadow", glm::mat4(shadows.fromWorld() * squareToWorld(item)));
    drawSquare(context, program, glm::dmat3({1, 0, 0}, {0, 0, 1}, {0, 1, 0}));
    bindTexture(ShadowUnit, *m_penumbra);
    glGenerateMipmap(GL_TEXTURE_2D);
}

void GroundDrawer::draw(const PassContext& context, const GroundItem& item)
{
    if (!m_penumbra)
        return;
    const Program& program = context.programs.use({.vertex = "ground.vert", .fragment = {"ground.frag"}});
    bindTexture(ShadowUnit, *m_penumbra);
    program.set("penumbra", ShadowUnit);
    program.set("gridOffset", glm::vec2(glm::fract(item.travelled / item.radius)));
    // A picture that goes on another background gets the shadow alone.
    program.set("floorOpacity", context.frame.transparent ? 0.0F : 0.24F);
    drawSquare(context, program, glm::dmat4(context.projection) * context.toView * squareToWorld(item));
}

} // namespace tessera::ui
