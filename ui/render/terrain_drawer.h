#pragma once

#include "render/pass.h"
#include "render/resource_cache.h"

namespace tessera::ui {

class TerrainDrawer {
public:
    void draw(const PassContext& context, const TerrainItem& item);
    void dropOrphans()
    {
        m_vertices.dropOrphans();
        m_textures.dropOrphans();
    }

private:
    struct Vertices {
        /// Leaves the vertex array bound.
        explicit Vertices(const GlBuffer& indices);

        GlVertexArray vertexArray;
        GlBuffer buffer;
    };
    /// What all patches use.
    struct Shared {
        Shared();

        /// The triangles of each way to stitch, one after another.
        GlBuffer indices;
        std::array<std::size_t, 16> firstByte{};
        GlTexture grain;
        /// Filled anew for each frame.
        GlBuffer thinnedIndices;
        Vertices thinned{thinnedIndices};
    };

    const GlTexture& textureOf(const std::shared_ptr<const TerrainPatch>& patch);
    void setPatch(const Program& program, const TerrainItem& item, const PlacedPatch& placed);
    void drawWhole(const PlacedPatch& placed);

    std::optional<Shared> m_shared;
    ResourceCache<Vertices> m_vertices;
    ResourceCache<GlTexture> m_textures;
};

} // namespace tessera::ui
