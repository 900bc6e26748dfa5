#include "render/planet/cover_drawer.h"

#include "render/planet/cover_pictures.h"

namespace tessera::ui {
namespace {

Buffer<glm::uvec3> quadTriangles(std::size_t quads)
{
    Buffer<glm::uvec3> triangles(2 * quads);
    for (std::size_t quad = 0; quad < quads; ++quad) {
        triangles[2 * quad] = glm::uvec3(0, 1, 2) + std::uint32_t(4 * quad);
        triangles[2 * quad + 1] = glm::uvec3(2, 1, 3) + std::uint32_t(4 * quad);
    }
    return triangles;
}

} // namespace

CoverDrawer::CoverDrawer()
{
    bindTexture(0, m_pictures, GL_TEXTURE_2D_ARRAY);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, coverPictureSide, coverPictureSide, GLsizei(2 * coverWidths.size()),
                 0, GL_RGBA, GL_UNSIGNED_BYTE, paintCoverPictures().data());
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
    filterAndClamp(GL_TEXTURE_2D_ARRAY, GL_LINEAR_MIPMAP_NEAREST);

    glBindVertexArray(m_vertexArray.name());
    glBindBuffer(GL_ARRAY_BUFFER, m_corners.name());
    for (const GLuint location : {0, 1, 2})
        glEnableVertexAttribArray(location);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(GroundCover), nullptr);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(GroundCover),
                          bufferOffset(offsetof(GroundCover, color)));
    glVertexAttribIPointer(2, 2, GL_UNSIGNED_BYTE, sizeof(GroundCover), bufferOffset(offsetof(GroundCover, kind)));
    requireNoGlError("the plants");
}

void CoverDrawer::draw(const PassContext& context, const TerrainItem& item, CloudMaps& clouds)
{
    // Four copies of each, since a software renderer is slow to start each of many instances.
    const std::vector<GroundCover>& cover = *item.cover;
    Buffer<GroundCover> corners(4 * cover.size());
    for (std::size_t corner = 0; corner < corners.size(); ++corner)
        corners[corner] = cover[corner / 4];
    glBindVertexArray(m_vertexArray.name());
    upload(m_corners, GL_ARRAY_BUFFER, corners, GL_STREAM_DRAW);
    if (cover.size() > m_capacity) {
        m_capacity = 2 * cover.size();
        upload(m_indices, GL_ELEMENT_ARRAY_BUFFER, quadTriangles(m_capacity));
    }

    const Program& program =
        useAirAndClouds(context, {.vertex = "cover.vert", .fragment = {"cover.frag"}}, item.light, clouds);
    const Camera& camera = context.view.camera;
    program.set("radius", float(item.light.radius));
    program.set("nearPlane", float(camera.nearPlane));
    program.set("depthScale", logDepthScale(camera));
    program.set("widths", coverWidths);
    bindTexture(0, m_pictures, GL_TEXTURE_2D_ARRAY);
    glDisable(GL_CULL_FACE);
    glDrawElements(GL_TRIANGLES, GLsizei(6 * cover.size()), GL_UNSIGNED_INT, nullptr);
    ++context.report.drawCalls;
}

} // namespace tessera::ui
