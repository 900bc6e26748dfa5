#pragma once

#include "render/gl/data_texture.h"
#include "render/gpu_mesh.h"

namespace tessera::ui {

/// The inputs of skinned.vert.
namespace location {
inline constexpr GLuint normal = 1, tangent = 2, color = 3, openBefore = 4, openAfter = 5, firstMap = 6, placing = 12,
                        state = 13;
} // namespace location

/// A model's mesh as skinned.vert reads it, with any number of influences, morph targets and sets of coordinates.
class GpuModelMesh {
public:
    explicit GpuModelMesh(const Mesh& source);

    /// Binds its vertex array and textures, and tells the program in use of them.
    void bind(const Program& program) const;
    /// After bind(). Without a set, the slot's input is unused.
    void feedMap(std::size_t slot, const Mesh& source, std::optional<int> texCoordSet);
    void draw(const PassContext& context, std::size_t instances) const { m_mesh.draw(context, instances); }

    /// Of its bounds at rest, and the bone that moves its first vertex most.
    glm::vec3 centre{0};
    std::size_t mainBone = 0;

private:
    void storeMorphs(const Mesh& source);

    GpuMesh m_mesh;
    std::map<int, GlBuffer> m_texCoords;
    DataTexture m_influences{2};
    /// For each target, the offsets of positions, then of normals, and then of colours if any has those.
    DataTexture m_morphs{3};
    std::size_t m_morphLayers = 2;
    /// For each triangle of a mesh with polygons: a bit for each side that lies inside one.
    DataTexture m_innerSides{1};
};

} // namespace tessera::ui
