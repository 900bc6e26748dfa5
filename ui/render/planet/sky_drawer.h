#pragma once

#include "render/gpu_mesh.h"
#include "render/planet/planet_air.h"

namespace tessera::ui {

/// The air's light is worked out at the vertices of a dome, since a software renderer cannot afford it at each pixel.
class SkyDrawer {
public:
    void draw(const PassContext& context, const SkyItem& item, AirMaps& maps);

private:
    void drawClouds(const PassContext& context, const PlanetLight& light, AirMaps& maps);

    std::optional<GpuMesh> m_dome;
    /// For a planet that is small in the picture.
    std::optional<GpuMesh> m_coarseDome;
    std::optional<GpuMesh> m_cloudRings;
    GlVertexArray m_stars;
};

} // namespace tessera::ui
