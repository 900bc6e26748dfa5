#pragma once

#include "render/pass.h"

namespace tessera::ui {

class SpheresPass {
public:
    void draw(const PassContext& context, const SpheresItem& item);
    void dropOrphans() { m_levels.dropOrphans(); }

private:
    ResourceCache<GpuMesh> m_levels;
    GlBuffer m_instances;
};

} // namespace tessera::ui
