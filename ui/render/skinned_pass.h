#pragma once

#include "render/data_texture.h"
#include "render/pass.h"

namespace tessera::ui {

/// Morphs and skins in the vertex shader, with any number of bones, influences and morph targets.
class SkinnedPass {
public:
    void draw(const PassContext& context, const SkinnedItem& item);
    void dropOrphans();

private:
    struct Uploaded {
        Uploaded(const Mesh& mesh, int texCoordSet);

        GpuMesh mesh;
        DataTexture influences;
        /// For each target, the offsets of positions, then of normals, and then of colours if any has those.
        DataTexture morphs;
        std::size_t morphLayers = 2;
        /// For each triangle of a mesh with polygons: a bit for each side that lies inside one.
        DataTexture innerSides;
    };

    void setPose(const PassContext& context, const Program& program, const SkinnedItem& item, bool skinned);
    template <class Values>
    void bindVertexData(const std::shared_ptr<const Values>& values);
    void setOcclusion(const PassContext& context, const Program& program, const SkinnedItem& item);

    ResourceCache<Uploaded> m_meshes;
    ResourceCache<GlBuffer> m_occlusion;
    DataTexture m_bones;
    DataTexture m_morphWeights;
};

} // namespace tessera::ui
