#include "render/gpu_mesh.h"

#include <algorithm>

namespace tessera::ui {

GpuMesh::GpuMesh(const Mesh& mesh) : triangles(mesh.triangles.size())
{
    glBindVertexArray(vertexArray.name());
    upload(buffers.emplace_back(), GL_ELEMENT_ARRAY_BUFFER, mesh.triangles);
    addFloats(0, 3, mesh.positions);
}

void GpuMesh::draw(const PassContext& context, std::size_t instances) const
{
    constexpr std::size_t mostInOneDraw = 700'000'000; // the index count is a signed 32-bit number
    glBindVertexArray(vertexArray.name());
    for (std::size_t first = 0; first < triangles; first += mostInOneDraw) {
        const void* offset = bufferOffset(first * sizeof(glm::uvec3));
        glDrawElementsInstanced(GL_TRIANGLES, GLsizei(3 * std::min(mostInOneDraw, triangles - first)), GL_UNSIGNED_INT,
                                offset, GLsizei(instances));
        ++context.report.drawCalls;
    }
}

} // namespace tessera::ui
