#pragma once

#include "frame/frame.h"
#include "render/program.h"
#include "render/renderer.h"
#include "render/texture_cache.h"

namespace tessera::ui {

/// What every pass draws with, for one view.
struct PassContext {
    ProgramCache& programs;
    TextureCache& textures;
    RenderReport& report;
    const Frame& frame;
    const View& view;
    glm::mat4 projection;
};

/// sRGB, and premultiplied.
inline glm::vec4 backgroundOf(const Frame& frame)
{
    return frame.transparent ? glm::vec4(0) : glm::vec4(frame.background, 255) / 255.0F;
}

/// Puts in use the program that shades `recipe.vertex`'s triangles with a look, and sets all that the look decides.
const Program& useStyle(const PassContext& context, ProgramRecipe recipe, const SurfaceStyle& style);

/// A mesh's vertex array: positions at location 0, and whatever else a pass adds.
struct GpuMesh {
    /// Leaves the vertex array bound.
    explicit GpuMesh(const Mesh& mesh);

    template <class Values>
    void addFloats(GLuint location, GLint components, const Values& values)
    {
        upload(buffers.emplace_back(), GL_ARRAY_BUFFER, values);
        useFloats(location, components);
        requireNoGlError("the mesh");
    }

    void draw(const PassContext& context, std::size_t instances = 1) const;

    GlVertexArray vertexArray;
    std::vector<GlBuffer> buffers;
    std::size_t triangles;
};

} // namespace tessera::ui
