#pragma once

#include "render/pass.h"
#include "render/resource_cache.h"

namespace tessera::ui {

class TerrainDrawer {
public:
    void draw(const PassContext& context, const TerrainItem& item);
    void dropOrphans() { m_patches.dropOrphans(); }

private:
    struct Uploaded {
        GlVertexArray vertexArray;
        GlBuffer vertices;
        GlTexture texture;
    };
    /// What all patches use.
    struct Shared {
        Shared();

        /// The triangles of each way to stitch, one after another.
        GlBuffer indices;
        std::array<std::size_t, 16> firstByte{};
        GlTexture grain;
    };

    const Uploaded& uploaded(const std::shared_ptr<const TerrainPatch>& patch);
    void drawPatch(const Program& program, const TerrainItem& item, const PlacedPatch& placed);

    std::optional<Shared> m_shared;
    ResourceCache<Uploaded> m_patches;
};

} // namespace tessera::ui
