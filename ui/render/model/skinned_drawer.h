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
    /// Poses as skinned.vert reads them.
    struct PoseTables {
        DataTexture bones{4};
        DataTexture morphWeights{2};
        /// In each pose.
        std::size_t morphs = 0;

        /// Each pose gets its bones, and then its world matrix.
        void store(std::span<const Deformation> poses, const glm::dmat4& after);
    };

    GpuModelMesh& uploaded(const SkinnedItem& item);
    void setPose(const PassContext& context, const Program& program, const SkinnedItem& item);
    void setInstances(const PassContext& context, const Program& program, const SkinnedItem& item);
    void setOcclusion(const Program& program, const SkinnedItem& item);

    ResourceCache<GpuModelMesh> m_meshes;
    ResourceCache<GlBuffer> m_occlusion;
    PoseTables m_pose;
    /// The levels of a crowd share these.
    ResourceCache<PoseTables> m_instancePoses;
    GlBuffer m_instances;
};

} // namespace tessera::ui
