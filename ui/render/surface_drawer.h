#pragma once

#include "render/gl/data_texture.h"
#include "render/gpu_mesh.h"

namespace tessera::ui {

class SurfaceDrawer {
public:
    void draw(const PassContext& context, const SurfaceItem& item);
    void dropOrphans()
    {
        m_meshes.dropOrphans();
        m_sideKinds.dropOrphans();
    }

private:
    ResourceCache<GpuMesh> m_meshes;
    ResourceCache<DataTexture> m_sideKinds;
};

} // namespace tessera::ui
