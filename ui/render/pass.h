#pragma once

#include "frame/frame.h"
#include "render/gl/program.h"
#include "render/gl/texture_cache.h"
#include "render/model/studio.h"
#include "render/renderer.h"

namespace tessera::ui {

/// A view is drawn in these, in order. Each item says which it takes part in.
enum class Pass {
    /// Depth from the lamp, into the shadow map.
    Shadow,
    Opaque,
    /// The sky and the ground, where nothing opaque is in front.
    Backdrop,
    /// From far to near.
    Transparent,
    /// Dashes, only where something is in front.
    Hidden,
    /// Lines over everything.
    Overlay,
};

inline bool isForLines(Pass pass)
{
    return pass == Pass::Hidden || pass == Pass::Overlay;
}

/// Sets depth, culling and blending as the pass has them. A drawer may change them for its item.
void beginPass(Pass pass);

glm::vec2 viewportSize();

/// What every drawer draws with, for one pass of one view.
struct PassContext {
    ProgramCache& programs;
    TextureCache& textures;
    /// Made when it is first used.
    std::optional<Studio>& studio;
    RenderReport& report;
    const Frame& frame;
    const View& view;
    Pass pass;
    /// The camera's, or in the shadow pass the lamp's.
    glm::dmat4 toView;
    glm::mat4 projection;
};

/// sRGB, and premultiplied.
inline glm::vec4 backgroundOf(const Frame& frame)
{
    return frame.transparent ? glm::vec4(0) : glm::vec4(frame.background, 255) / 255.0F;
}

} // namespace tessera::ui
