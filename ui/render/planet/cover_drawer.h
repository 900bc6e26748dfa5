#pragma once

#include "render/planet/planet_air.h"

namespace tessera::ui {

/// Draws the plants and stones on a planet.
class CoverDrawer {
public:
    /// Throws Error if there is no room for its pictures.
    CoverDrawer();

    void draw(const PassContext& context, const TerrainItem& item, CloudMaps& clouds);

private:
    GlTexture m_pictures;
    GlVertexArray m_vertexArray;
    GlBuffer m_corners;
    GlBuffer m_indices;
    /// How many pictures the indices are for.
    std::size_t m_capacity = 0;
};

} // namespace tessera::ui
