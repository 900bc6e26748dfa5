#pragma once

#include "render/pass.h"

namespace tessera::ui {

/// A mesh's vertex array: positions at location 0, and whatever else a drawer adds.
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
