#pragma once

#include "render/model/gpu_model_mesh.h"

namespace tessera::ui {

/// Morphs and skins in the vertex shader, with any number of bones, influences and morph targets.
class SkinnedDrawer {
public:
    void draw(const PassContext& context, const SkinnedItem& item);
    /// Of about its middle, from the eye.
    double distanceOf(const PassContext& context, const SkinnedItem& item);
    void dropOrphans();

private:
    GpuModelMesh& uploaded(const SkinnedItem& item);
    void setPose(const PassContext& context, const Program& program, const SkinnedItem& item);
    void setOcclusion(const Program& program, const SkinnedItem& item);

    ResourceCache<GpuModelMesh> m_meshes;
    ResourceCache<GlBuffer> m_occlusion;
    DataTexture m_bones{4};
    DataTexture m_morphWeights{2};
};

} // namespace tessera::ui
