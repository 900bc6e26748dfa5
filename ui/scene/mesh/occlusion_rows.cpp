#include "scene/mesh/mesh_rows.h"

namespace tessera::ui::mesh_rows {

void addOcclusionSettings(SettingTable& table)
{
    table.beginGroup({.title = "Ambient occlusion", .startsFolded = true, .step = 10});
    const Need baking = when<MeshSettings>(&MeshSettings::ao, "It needs {}.", OptionId::Occlusion)
                            .because("Turn on “Bake ambient occlusion”.");
    const Need standsStill = when<MeshSettings>([](const auto& s) { return !s.aoAnimate; },
                                                "With {}, every clip is baked.", OptionId::OcclusionMotionTargets);
    const Need toVertices = when<MeshSettings>([](const auto& s) {
                                return !s.occlusion.textureSize;
                            }).because("It needs vertex colours, and the occlusion goes into a texture.");
    const Need hasClip =
        when<MeshSettings>([](const auto& s) { return s.clipIndex() >= 0; }).because("No animation is playing.");
    table.add(&MeshSettings::ao, {.name = "ao",
                                  .label = "Bake ambient occlusion",
                                  .help = "Bakes ambient occlusion into the vertex colours. A triangle count above the "
                                          "model's then also follows the shadows"});
    table.add(occlusion, &OcclusionOptions::strength,
              {.name = "ao-strength",
               .label = "Strength",
               .help = "How much the occlusion darkens the model. 1 is the true amount",
               .range = {0, 1},
               .slider = {0, 1},
               .needs = {baking}});
    table.add(occlusion, &OcclusionOptions::rays,
              {.name = "ao-rays",
               .label = "Rays",
               .help = "The number of rays for each vertex or texel. More give less noise",
               .range = {1, 1'000'000},
               .slider = {16, 2048},
               .logarithmic = true,
               .needs = {baking}});
    table.add(occlusion, &OcclusionOptions::distance,
              {.name = "ao-distance",
               .label = "Max distance",
               .help = "Surfaces that are further away than this cast no shadow",
               .placeholder = "D",
               .defaultText = "unlimited",
               .range = {1e-15, 1e30},
               .hundredPercent = sizeOfInput,
               .clearedText = "No limit",
               .logarithmic = true,
               .decimals = 3,
               .needs = {baking}});
    table.add(occlusion, &OcclusionOptions::ground,
              {.name = "ao-ground",
               .label = "Include a floor",
               .help = "Lets a floor under the model darken it too",
               .needs = {baking}});
    table.add(
        occlusion, &OcclusionOptions::scope,
        {.name = "ao-scope",
         .label = "Shaded by",
         .help = "Lets the whole model shade each part, or each part only itself, for parts that can be taken off",
         .choices = {"model", "part"},
         .needs = {baking}});
    table.add(occlusion, &OcclusionOptions::ignore,
              {.name = "ao-ignore",
               .label = "Ignore parts",
               .help = "Parts with this name neither cast nor receive occlusion",
               .placeholder = "PATTERN",
               .needs = {baking}});
    table.add(
        occlusion, &OcclusionOptions::maxError,
        {.name = "ao-error",
         .label = "Max error",
         .help = "Adds triangles until the vertex colours are within this of the true occlusion. It replaces the level",
         .defaultText = "none",
         .range = {0.002, 1},
         .slider = {0.02, 0.5},
         .logarithmic = true,
         .exclusiveGroup = "detail",
         .combines = true,
         .needs = {addsTriangles(), baking, toVertices},
         .onChange = {bakesIf([](const auto& s) { return s.occlusion.maxError; })}});
    table.add(occlusion, &OcclusionOptions::textureSize,
              {.name = "ao-texture",
               .label = "Texture size",
               .help = "Bakes the occlusion into an image of this size instead of the vertex colours",
               .unit = "px",
               .defaultText = "none",
               .range = {1, 8192},
               .slider = {128, 2048},
               .logarithmic = true,
               .needs = {baking, when<MeshSettings>([](const auto& s) {
                                     return !s.aoAnimate && !s.occlusion.maxError;
                                 }).because("Animated occlusion and an occlusion error need vertex colours.")},
               .onChange = {bakesIf([](const auto& s) { return s.occlusion.textureSize; })}});
    table.add(
        &MeshSettings::aoAnimate,
        {.name = "ao-animate",
         .label = "Export animated occlusion",
         .help = "Bakes the occlusion of every clip into morph targets of the vertex colours, which glTF can hold",
         .needs = {when<MeshSettings>([](const auto& s) {
                       return s.ao && (s.aoAnimate || !inputOf(s).clipNames.empty());
                   }).because("It needs ambient occlusion and a model with animations."),
                   toVertices},
         .onChange = {bakesIf(&MeshSettings::aoAnimate)}});
    table.add(&MeshSettings::aoTargets,
              {.name = "ao-targets",
               .label = "Morph targets",
               .help = "The most morph targets that animated occlusion may use",
               .range = {1, 64},
               .slider = {1, 16},
               .needs = {when<MeshSettings>([](const auto& s) { return s.ao && s.aoAnimate; }, "It needs {}.",
                                            OptionId::OcclusionMotionTargets)}});
    table.add(&MeshSettings::aoTime, {.name = "ao-time",
                                      .label = "Pose time",
                                      .help = "The time in the clip at which the model is posed for the bake",
                                      .unit = "s",
                                      .placeholder = "SECONDS",
                                      .defaultText = "the bind pose",
                                      .range = {0, 1e9},
                                      .clearedText = "Bind pose",
                                      .needs = {baking, standsStill, hasClip}});
    table.add(&MeshSettings::aoClip,
              {.name = "ao-clip",
               .label = "Preview in every frame",
               .help = "Bakes each frame of the clip and shows them as it plays. An export still holds one pose",
               .needs = {baking, standsStill, hasClip, toVertices},
               .onChange = {bakesIf(&MeshSettings::aoClip)},
               .affectsResult = false});
}

} // namespace tessera::ui::mesh_rows
