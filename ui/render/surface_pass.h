#pragma once

#include "render/pass.h"

namespace tessera::ui {

class SurfacePass {
public:
    void draw(const PassContext& context, const SurfaceItem& item);
    void dropOrphans() { m_meshes.dropOrphans(); }

private:
    ResourceCache<GpuMesh> m_meshes;
};

} // namespace tessera::ui
