#include "render/pass.h"

#include <algorithm>

namespace tessera::ui {

const Program& useLook(const PassContext& context, ProgramRecipe recipe, const Look& look)
{

    const bool wires = look.shading == Shading::Wireframe || look.wireOverlay;
    recipe.defineIf(look.shading == Shading::Wireframe, "WIREFRAME");
    recipe.defineIf(look.shading == Shading::Flat, "FLAT");
    recipe.defineIf(wires, "WIRES");
    recipe.defineIf(look.texture != nullptr, "TEXTURED");
    recipe.defineIf(look.texture && look.decal, "DECAL");
    recipe.defineIf(look.heat.kind != HeatMap::Kind::None, "HEAT");
    recipe.defineIf(look.heat.kind == HeatMap::Kind::Distance, "HEAT_DISTANCE");
    recipe.defineIf(look.heat.kind == HeatMap::Kind::Area, "HEAT_AREA");
    recipe.defineIf(look.heat.kind == HeatMap::Kind::Stretch, "HEAT_STRETCH");
    if (wires || look.heat.kind == HeatMap::Kind::Area || look.heat.kind == HeatMap::Kind::Stretch)
        recipe.geometry = "facets.geom";
    recipe.fragment = "surface.frag";

    const Program& program = context.programs.use(recipe);
    program.set("projection", context.projection);
    program.set("color", toLinear(look.color));
    program.set("background", backgroundOf(context.frame));
    program.set("shininess", look.shininess);
    std::array<glm::vec3, heatColors.size()> ramp{};
    std::ranges::transform(heatColors, ramp.begin(), [](const Color& color) { return toLinear(color); });
    program.set("heatColors", ramp);
    program.set("heatRange", look.heat.range);
    program.set("textureSpan", look.heat.textureSpan);
    if (look.texture)
        context.textures.bind(look.texture, look.decal ? GL_CLAMP_TO_EDGE : GL_REPEAT, GL_CLAMP_TO_EDGE,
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
