#include "render/pass.h"

namespace tessera::ui {

void beginPass(Pass pass)
{
    const bool isSolid = pass == Pass::Shadow || pass == Pass::Opaque;
    glEnable(GL_DEPTH_TEST);
    glDepthMask(isSolid ? GL_TRUE : GL_FALSE);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_BACK);
    glFrontFace(GL_CCW);
    (isSolid ? glDisable : glEnable)(GL_BLEND);
    if (pass == Pass::Transparent)
        glBlendFuncSeparate(GL_ONE, GL_SRC1_COLOR, GL_ONE, GL_SRC1_ALPHA);
    else
        glBlendFuncSeparate(pass == Pass::Overlay ? GL_SRC_ALPHA : GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                            GL_ONE_MINUS_SRC_ALPHA);
}

} // namespace tessera::ui
