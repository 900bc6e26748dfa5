#pragma once

#include "render/planet/cover_shadows.h"

namespace tessera::ui {

/// Draws the plants on a planet as pictures that face the eye, and its stones as meshes.
class CoverDrawer {
public:
    /// Throws Error if there is no room for its pictures.
    CoverDrawer();

    /// Comes before the ground is drawn. Returns null if there are none.
    const CoverShadows* castShadows(const PassContext& context, const TerrainItem& item, AirMaps& maps);
    void draw(const PassContext& context, const TerrainItem& item, const CoverShadows* shadows, AirMaps& maps);

private:
    /// With a program in use. `wanted` says which of the plants, or else of the stones, to draw.
    void drawSome(const PassContext& context, const TerrainItem& item, bool stones,
                  const std::function<bool(const GroundCover&)>& wanted);

    GlTexture m_pictures;
    GlVertexArray m_vertexArray;
    GlBuffer m_vertices;
    GlBuffer m_indices;
    std::optional<CoverShadows> m_shadows;
};

} // namespace tessera::ui
