#include "scene/mesh/mesh_rows.h"

namespace tessera::ui::mesh_rows {

void addOcclusionSettings(SettingTable& table)
{
    table.beginGroup({.title = "Occlusion", .isTucked = true});
    const Need baking = when<MeshSettings>(&MeshSettings::ao, "It needs {}.", OptionId::Occlusion);
    const Need standsStill = when<MeshSettings>([](const auto& s) { return !s.aoAnimate; },
                                                "With {}, every clip is baked.", OptionId::OcclusionMotionTargets);
    const Need toVertices = when<MeshSettings>([](const auto& s) { return !s.occlusion.textureSize; });
    const Need hasClip = when<MeshSettings>([](const auto& s) { return s.clipIndex() >= 0; });
    table.add(&MeshSettings::ao, {.name = "ao",
                                  .label = "Bake",
                                  .help = "Bake ambient occlusion into the vertex colours. A budget that adds "
                                          "triangles then follows the shadows too"});
    table.add(occlusion, &OcclusionOptions::strength,
              {.name = "ao-strength",
               .label = "Strength",
               .help = "How much it darkens: 0 is not at all, and 1 is the true occlusion",
               .range = {0, 1},
               .slider = {0, 1},
               .needs = {baking}});
    table.add(occlusion, &OcclusionOptions::rays,
              {.name = "ao-rays",
               .label = "Rays",
               .help = "How many rays there are for each vertex or texel",
               .range = {1, 1'000'000},
               .slider = {16, 2048},
               .logarithmic = true,
               .needs = {baking}});
    table.add(occlusion, &OcclusionOptions::distance,
              {.name = "ao-distance",
               .label = "Distance",
               .help = "Anything further away casts no shadow",
               .placeholder = "D",
               .defaultText = "unlimited",
               .range = {1e-15, 1e30},
               .hundredPercent = sizeOfInput,
               .logarithmic = true,
               .decimals = 3,
               .needs = {baking}});
    table.add(occlusion, &OcclusionOptions::ground,
              {.name = "ao-ground",
               .label = "Ground",
               .help = "A floor under the model casts a shadow on it too",
               .needs = {baking}});
    table.add(occlusion, &OcclusionOptions::scope,
              {.name = "ao-scope",
               .label = "Shaded by",
               .help = "Let the whole model shade each part, or only the part itself, so that others can be taken off",
               .choices = {"model", "part"},
               .needs = {baking}});
    table.add(occlusion, &OcclusionOptions::ignore,
              {.name = "ao-ignore",
               .label = "Ignore",
               .help = "The parts with this name neither cast nor receive; may be given several times",
               .placeholder = "PATTERN",
               .needs = {baking}});
    table.add(occlusion, &OcclusionOptions::maxError,
              {.name = "ao-error",
               .label = "Error",
               .help = "In place of the level, add triangles until interpolated occlusion is no more wrong than this; "
                       "turns ao on",
               .defaultText = "none",
               .range = {0.002, 1},
               .slider = {0.02, 0.5},
               .logarithmic = true,
               .exclusiveGroup = "detail",
               .combines = true,
               .needs = {addsTriangles(), baking, toVertices},
               .onChange = {bakesIf([](const auto& s) { return s.occlusion.maxError; })}});
    table.add(
        occlusion, &OcclusionOptions::textureSize,
        {.name = "ao-texture",
         .label = "To texture",
         .help = "Bake to an image with this side, in place of vertex colours; turns ao on",
         .unit = "px",
         .defaultText = "none",
         .range = {1, 8192},
         .slider = {128, 2048},
         .logarithmic = true,
         .needs = {baking, when<MeshSettings>([](const auto& s) { return !s.aoAnimate && !s.occlusion.maxError; })},
         .onChange = {bakesIf([](const auto& s) { return s.occlusion.textureSize; })}});
    table.add(&MeshSettings::aoAnimate,
              {.name = "ao-animate",
               .label = "Export it moving",
               .help = "Bake all the clips into morph targets of the colours, which a glTF holds; turns ao on",
               .needs = {when<MeshSettings>(
                             [](const auto& s) { return s.ao && (s.aoAnimate || !inputOf(s).clipNames.empty()); }),
                         toVertices},
               .onChange = {bakesIf(&MeshSettings::aoAnimate)}});
    table.add(&MeshSettings::aoTargets,
              {.name = "ao-targets",
               .label = "Targets",
               .help = "The most morph targets that moving occlusion may take",
               .range = {1, 64},
               .slider = {1, 16},
               .needs = {when<MeshSettings>([](const auto& s) { return s.ao && s.aoAnimate; }, "It needs {}.",
                                            OptionId::OcclusionMotionTargets)}});
    table.add(&MeshSettings::aoTime, {.name = "ao-time",
                                      .label = "At time",
                                      .help = "The moment of the clip to bake in",
                                      .unit = "s",
                                      .placeholder = "SECONDS",
                                      .defaultText = "the bind pose",
                                      .range = {0, 1e9},
                                      .needs = {baking, standsStill, hasClip}});
    table.add(&MeshSettings::aoClip,
              {.name = "ao-clip",
               .label = "Preview every frame",
               .help = "Bake every frame of the clip, and blend them as it plays. An export still holds one pose",
               .needs = {baking, standsStill, hasClip, toVertices},
               .onChange = {bakesIf(&MeshSettings::aoClip)},
               .affectsResult = false});
}

} // namespace tessera::ui::mesh_rows
