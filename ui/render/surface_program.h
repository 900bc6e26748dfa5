#pragma once

#include "render/pass.h"

namespace tessera::ui {

/// What a drawer knows of its surface beyond the style.
struct SurfaceKind {
    /// A material_*.glsl. By default it is the style's picture or colour. A heat map takes the place of any.
    const char* material = nullptr;
    bool isUnlit = false;
    /// Added to the classic lighting.
    float extraLight = 0;
};

/// Puts in use the program that shades `recipe.vertex`'s triangles in this pass: a material, the lighting and a way to
/// make the pixel. Sets all that the style and the view decide.
const Program& useStyle(const PassContext& context, ProgramRecipe recipe, const SurfaceStyle& style,
                        const SurfaceKind& kind = {});

} // namespace tessera::ui
