#pragma once

#include "render/pass.h"

namespace tessera::ui {

class SpheresPass {
public:
    void draw(const PassContext& context, const SpheresItem& item);
    void dropOrphans() { m_rungs.dropOrphans(); }

private:
    ResourceCache<GpuMesh> m_rungs;
    GlBuffer m_instances;
};

} // namespace tessera::ui
