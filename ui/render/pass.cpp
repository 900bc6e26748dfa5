#include "render/pass.h"

namespace tessera::ui {

void beginPass(Pass pass)
{
    const bool isSolid = pass == Pass::Shadow || pass == Pass::Opaque;
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(pass == Pass::Hidden ? GL_GREATER : GL_LESS);
    glDepthMask(isSolid ? GL_TRUE : GL_FALSE);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_BACK);
    glFrontFace(GL_CCW);
    (isSolid ? glDisable : glEnable)(GL_BLEND);
    if (pass == Pass::Transparent)
        glBlendFuncSeparate(GL_ONE, GL_SRC1_COLOR, GL_ONE, GL_SRC1_ALPHA);
    else
        glBlendFuncSeparate(isForLines(pass) ? GL_SRC_ALPHA : GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                            GL_ONE_MINUS_SRC_ALPHA);
}

glm::vec2 viewportSize()
{
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    return {viewport[2], viewport[3]};
}

} // namespace tessera::ui
