#include "render/pass.h"

#include <algorithm>

namespace tessera::ui {

const Program& useStyle(const PassContext& context, ProgramRecipe recipe, const SurfaceStyle& style)
{

    const bool wires = style.shading == Shading::Wireframe || style.wireOverlay;
    recipe.defineIf(style.shading == Shading::Wireframe, "WIREFRAME");
    recipe.defineIf(style.shading == Shading::Flat, "FLAT");
    recipe.defineIf(wires, "WIRES");
    recipe.defineIf(style.texture != nullptr, "TEXTURED");
    recipe.defineIf(style.texture && style.decal, "DECAL");
    recipe.defineIf(style.heat.kind != HeatMap::Kind::None, "HEAT");
    recipe.defineIf(style.heat.kind == HeatMap::Kind::Distance, "HEAT_DISTANCE");
    recipe.defineIf(style.heat.kind == HeatMap::Kind::Area, "HEAT_AREA");
    recipe.defineIf(style.heat.kind == HeatMap::Kind::Stretch, "HEAT_STRETCH");
    if (wires || style.heat.kind == HeatMap::Kind::Area || style.heat.kind == HeatMap::Kind::Stretch)
        recipe.geometry = "facets.geom";
    recipe.fragment = "surface.frag";

    const Program& program = context.programs.use(recipe);
    program.set("projection", context.projection);
    program.set("color", toLinear(style.color));
    program.set("background", backgroundOf(context.frame));
    program.set("shininess", style.shininess);
    std::array<glm::vec3, heatColors.size()> ramp{};
    std::ranges::transform(heatColors, ramp.begin(), [](const Color& color) { return toLinear(color); });
    program.set("heatColors", ramp);
    program.set("heatRange", style.heat.range);
    program.set("textureSpan", style.heat.textureSpan);
    if (style.texture)
        context.textures.bind(style.texture, style.decal ? GL_CLAMP_TO_EDGE : GL_REPEAT, GL_CLAMP_TO_EDGE,
                              context.report.notices);
    return program;
}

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
