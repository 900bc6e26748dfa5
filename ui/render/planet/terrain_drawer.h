#pragma once

#include "render/gl/resource_cache.h"
#include "render/planet/cover_drawer.h"

namespace tessera::ui {

class TerrainDrawer {
public:
    void draw(const PassContext& context, const TerrainItem& item, AirMaps& maps);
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
        /// For a patch whose own are yet to be made.
        GlTexture openHorizons;
        /// Filled anew for each frame.
        GlBuffer thinnedIndices;
        Vertices thinned{thinnedIndices};
    };

    struct Textures {
        GlTexture paint;
        /// Only the layers that look towards the sun. They go round a ring as all would.
        GlTexture horizons;
        /// The first of those, and their number.
        glm::ivec2 layers{0};
    };

    void bindTextures(const std::shared_ptr<const TerrainPatch>& patch, const glm::vec4& sunBearings, int paintUnit,
                      int horizonsUnit);
    void setPatch(const Program& program, const TerrainItem& item, const PlacedPatch& placed);
    void drawWhole(const PlacedPatch& placed);

    std::optional<Shared> m_shared;
    ResourceCache<Vertices> m_vertices;
    ResourceCache<std::optional<Textures>> m_textures;
    /// Of patches that are being drawn for the first time.
    std::vector<Textures> m_passing;
    std::optional<CoverDrawer> m_cover;
};

} // namespace tessera::ui
