#pragma once

#include "render/gpu_mesh.h"
#include "render/pass.h"

namespace tessera::ui {

class SurfaceDrawer {
public:
    void draw(const PassContext& context, const SurfaceItem& item);
    void dropOrphans() { m_meshes.dropOrphans(); }

private:
    ResourceCache<GpuMesh> m_meshes;
};

} // namespace tessera::ui
