#include "render/planet/cover_drawer.h"

#include "render/planet/cover_pictures.h"
#include "render/planet/stone_shapes.h"

namespace tessera::ui {
namespace {

/// Each has a copy of its plant or stone, since a software renderer is slow to start each of many instances.
struct CoverVertex {
    GroundCover cover;
    glm::vec3 corner;
};

const Mesh& shapeOf(const GroundCover& cover)
{
    static const Mesh picture{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, {{0, 1, 2}, {2, 1, 3}}};
    if (cover.kind != GroundCover::Kind::Stone)
        return picture;
    const float angle = cover.height / glm::length(cover.fromEye);
    return stoneShape(cover.variant, angle > 0.04F ? 2 : angle > 0.008F ? 1 : 0);
}

ProgramRecipe coverRecipe(bool stones)
{
    ProgramRecipe recipe{.vertex = "cover.vert", .fragment = {"cover.frag"}};
    recipe.defineIf(stones, "STONES");
    return recipe;
}

void setCover(const Program& program, const PassContext& context, const TerrainItem& item)
{
    program.set("radius", float(item.light.radius));
    program.set("nearPlane", float(context.view.camera.nearPlane));
    program.set("depthScale", logDepthScale(context.view.camera));
    program.set("widths", coverWidths);
    program.set("grainTexture", GrainUnit);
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
    glBindBuffer(GL_ARRAY_BUFFER, m_vertices.name());
    for (const GLuint location : {0, 1, 2, 3})
        glEnableVertexAttribArray(location);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(CoverVertex), nullptr);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(CoverVertex),
                          bufferOffset(offsetof(GroundCover, color)));
    glVertexAttribIPointer(2, 2, GL_UNSIGNED_BYTE, sizeof(CoverVertex), bufferOffset(offsetof(GroundCover, kind)));
    glVertexAttribPointer(3, 3, GL_FLOAT, GL_FALSE, sizeof(CoverVertex), bufferOffset(offsetof(CoverVertex, corner)));
    requireNoGlError("the plants");
}

void CoverDrawer::drawSome(const PassContext& context, const TerrainItem& item, bool stones,
                           const std::function<bool(const GroundCover&)>& wanted)
{
    Buffer<CoverVertex> vertices;
    Buffer<glm::uvec3> triangles;
    for (const GroundCover& cover : *item.cover) {
        if ((cover.kind == GroundCover::Kind::Stone) != stones || !wanted(cover))
            continue;
        const Mesh& shape = shapeOf(cover);
        for (const glm::uvec3& triangle : shape.triangles)
            triangles.push_back(triangle + std::uint32_t(vertices.size()));
        for (const glm::vec3& corner : shape.positions)
            vertices.push_back({cover, corner});
    }
    if (vertices.empty())
        return;
    glBindVertexArray(m_vertexArray.name());
    upload(m_vertices, GL_ARRAY_BUFFER, vertices, GL_STREAM_DRAW);
    upload(m_indices, GL_ELEMENT_ARRAY_BUFFER, triangles, GL_STREAM_DRAW);
    bindTexture(0, m_pictures, GL_TEXTURE_2D_ARRAY);
    (stones ? glEnable : glDisable)(GL_CULL_FACE);
    glDrawElements(GL_TRIANGLES, GLsizei(3 * triangles.size()), GL_UNSIGNED_INT, nullptr);
    glEnable(GL_CULL_FACE);
    ++context.report.drawCalls;
}

const CoverShadows* CoverDrawer::castShadows(const PassContext& context, const TerrainItem& item, AirMaps& maps)
{
    if (!item.hasShadows || glm::dot(glm::vec3(glm::normalize(item.light.eye)), item.light.sun) < -0.02F)
        return nullptr;
    CoverShadows& shadows = m_shadows ? *m_shadows : m_shadows.emplace();
    shadows.render(item, [&](int cascade) {
        for (const bool stones : {false, true}) {
            ProgramRecipe recipe = coverRecipe(stones);
            recipe.defines.emplace_back("CASTING");
            const Program& program = useAir(context, recipe, item.light, maps);
            setCover(program, context, item);
            program.set("projection", shadows.toCascade(cascade));
            drawSome(context, item, stones, [&](const GroundCover& cover) { return shadows.holds(cascade, cover); });
        }
    });
    return &shadows;
}

void CoverDrawer::draw(const PassContext& context, const TerrainItem& item, const CoverShadows* shadows, AirMaps& maps)
{
    for (const bool stones : {true, false}) {
        ProgramRecipe recipe = coverRecipe(stones);
        recipe.defineIf(shadows != nullptr, "COVER_SHADOWS");
        const Program& program = useAirAndClouds(context, recipe, item.light, maps);
        setCover(program, context, item);
        if (shadows)
            shadows->setUniforms(program, 1);
        drawSome(context, item, stones, [](const GroundCover&) { return true; });
    }
}

} // namespace tessera::ui
