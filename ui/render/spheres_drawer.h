#pragma once

#include "render/gpu_mesh.h"

namespace tessera::ui {

class SpheresDrawer {
public:
    void draw(const PassContext& context, const SpheresItem& item);
    void dropOrphans() { m_levels.dropOrphans(); }

private:
    ResourceCache<GpuMesh> m_levels;
    GlBuffer m_instances;
};

} // namespace tessera::ui
