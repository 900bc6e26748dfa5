#include "render/surface_program.h"

#include "frame/strokes.h"

#include <algorithm>

namespace tessera::ui {
namespace {

bool showsHeat(const SurfaceStyle& style)
{
    return style.heat.kind != HeatMap::Kind::None;
}

const char* materialFileFor(const SurfaceStyle& style, const SurfaceKind& kind)
{
    return showsHeat(style) ? "material_heat.glsl"
           : kind.material  ? kind.material
           : style.texture  ? "material_picture.glsl"
                            : "material_plain.glsl";
}

void setHeat(const Program& program, const HeatMap& heat)
{
    std::array<glm::vec3, heatColors.size()> ramp{};
    std::ranges::transform(heatColors, ramp.begin(), [](const Color& color) { return toLinear(color); });
    program.set("heatColors", ramp);
    program.set("heatRange", heat.range);
    program.set("textureSpan", heat.textureSpan);
}

const Program& useStrokes(const PassContext& context, ProgramRecipe recipe, const SurfaceStyle& style)
{
    const bool isHidden = context.pass == Pass::Hidden;
    recipe.geometry = "strokes.geom";
    recipe.fragment = {"strokes.frag"};
    recipe.defineIf(isHidden, "DASHED");
    const Program& program = context.programs.use(recipe);
    std::array<glm::vec3, 1 + levelColors> inks{};
    for (int kind = PlainSide; kind < levelColors; ++kind)
        inks[kind - PlainSide] = glm::vec3(kind == PlainSide ? inkOf(context.frame, style) : strutColor(kind)) / 255.0F;
    const float width = strokeWidth(context.frame, style);
    program.set("inks", inks);
    program.set("projection", context.projection);
    program.set("viewport", viewportSize());
    program.set("halfWidth", width / 2 * (isHidden ? hiddenWidthShare : 1));
    program.set("dashLength", width * dashLengthShare);
    glDisable(GL_CULL_FACE);
    return program;
}

} // namespace

const Program& useStyle(const PassContext& context, ProgramRecipe recipe, const SurfaceStyle& style,
                        const SurfaceKind& kind)
{
    if (isForLines(context.pass))
        return useStrokes(context, std::move(recipe), style);
    const bool isShadow = context.pass == Pass::Shadow;
    const bool isWireframe = style.shading == Shading::Wireframe;
    const bool hasWires = !isShadow && style.hasWires() && !style.hasStrokes();
    const bool isUnlit = isShadow || kind.isUnlit;
    const bool inStudio = context.view.lighting == Lighting::Studio && !isUnlit && !isWireframe && !showsHeat(style);
    recipe.fragment = {materialFileFor(style, kind),
                       isUnlit    ? "lighting_none.glsl"
                       : inStudio ? "lighting_studio.glsl"
                                  : "lighting_classic.glsl",
                       isShadow      ? "shadow.frag"
                       : isWireframe ? "wireframe.frag"
                                     : "surface.frag"};
    recipe.defineIf(style.shading == Shading::Flat, "FLAT");
    recipe.defineIf(hasWires, "WIRES");
    recipe.defineIf(context.pass == Pass::Transparent, "BLENDED");
    recipe.defineIf(style.texture && style.decal, "DECAL");
    recipe.defineIf(style.heat.kind == HeatMap::Kind::Distance, "HEAT_DISTANCE");
    recipe.defineIf(style.heat.kind == HeatMap::Kind::Area, "HEAT_AREA");
    recipe.defineIf(style.heat.kind == HeatMap::Kind::Stretch, "HEAT_STRETCH");
    if (hasWires || style.heat.kind == HeatMap::Kind::Area || style.heat.kind == HeatMap::Kind::Stretch)
        recipe.geometry = "facets.geom";

    const Program& program = context.programs.use(recipe);
    program.set("projection", context.projection);
    program.set("color", toLinear(style.color));
    program.set("background", backgroundOf(context.frame));
    program.set("shininess", style.shininess);
    // A heat map is barely lit, so that its colours can be read against the legend.
    program.set("evenLight", showsHeat(style) ? 0.72F : 0.0F);
    program.set("extraLight", kind.extraLight);
    if (showsHeat(style))
        setHeat(program, style.heat);
    if (inStudio)
        (context.studio ? *context.studio : context.studio.emplace()).light(program, context.toView);
    if (style.texture) {
        context.textures.bind(FirstMapUnit, style.texture,
                              {.wrapU = style.decal ? Wrap::Clamp : Wrap::Repeat, .wrapV = Wrap::Clamp},
                              context.report.notices);
        program.set("image", FirstMapUnit);
    }
    return program;
}

} // namespace tessera::ui
