#pragma once

#include "render/model/ground_drawer.h"
#include "render/model/skinned_drawer.h"
#include "render/planet/sky_drawer.h"
#include "render/planet/terrain_drawer.h"
#include "render/spheres_drawer.h"
#include "render/surface_drawer.h"

namespace tessera::ui {

/// Takes a view's items through the passes, each with the drawer of its kind.
class ViewDrawer {
public:
    /// Draws what lies in the part `tile` of the frame, which is the lower left corner of the framebuffer.
    void draw(const Frame& frame, const View& view, const Rect& tile, GLuint framebuffer, RenderReport& report);
    /// Call before each frame.
    void dropOrphans();

private:
    void castShadows(PassContext context);
    void drawPass(const PassContext& context);

    void draw(const PassContext& context, const SurfaceItem& item) { m_surfaces.draw(context, item); }
    void draw(const PassContext& context, const SpheresItem& item) { m_spheres.draw(context, item); }
    void draw(const PassContext& context, const SkinnedItem& item) { m_skinned.draw(context, item); }
    void draw(const PassContext& context, const GroundItem& item) { m_ground.draw(context, item); }
    void draw(const PassContext& context, const TerrainItem& item) { m_terrain.draw(context, item, m_airMaps); }
    void draw(const PassContext& context, const SkyItem& item) { m_sky.draw(context, item, m_airMaps); }

    ProgramCache m_programs;
    TextureCache m_textures;
    std::optional<Studio> m_studio;
    std::optional<ShadowMap> m_shadows;
    SurfaceDrawer m_surfaces;
    SpheresDrawer m_spheres;
    SkinnedDrawer m_skinned;
    GroundDrawer m_ground;
    AirMaps m_airMaps;
    TerrainDrawer m_terrain;
    SkyDrawer m_sky;
};

} // namespace tessera::ui
