#pragma once

#include "render/gpu_mesh.h"
#include "render/pass.h"

namespace tessera::ui {

/// Puts a program that includes air.glsl in use, and sets what that needs.
const Program& useAir(const PassContext& context, ProgramRecipe recipe, const PlanetLight& light);

/// The air's light is worked out at the vertices of a dome, since a software renderer cannot afford it at each pixel.
class SkyDrawer {
public:
    void draw(const PassContext& context, const SkyItem& item);

private:
    std::optional<GpuMesh> m_dome;
    GlVertexArray m_stars;
};

} // namespace tessera::ui
