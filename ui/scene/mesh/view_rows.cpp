#include "scene/mesh/mesh_rows.h"

namespace tessera::ui::mesh_rows {

static std::vector<WeightRow> morphRows(const Settings& anySettings)
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    const MorphWeights chosen = settings.morphWeights();
    std::vector<WeightRow> rows;
    for (const std::string& name : settings.input()->morphNames)
        rows.push_back({name, chosen.contains(name) ? std::optional(chosen.at(name)) : std::nullopt});
    return rows;
}

void addStageSettings(SettingTable& table)
{
    table.add(&MeshSettings::lighting,
              {.name = "lighting",
               .label = "Lighting",
               .help = "Classic is one lamp on the camera. Studio has soft lights, reflections and tone mapping",
               .choices = {"classic", "studio"},
               .needs = {Need{[](const Settings& s) { return s.shading != Shading::Wireframe; }}.because(
                   "A wireframe is not lit.")}});
    table.add(
        &MeshSettings::ground,
        {.name = "ground", .label = "Floor and shadow", .help = "Draws a floor under the model, with its shadow"});
    table.add(&MeshSettings::compare, {.name = "compare",
                                       .label = "Before and after",
                                       .help = "Shows the original beside the result",
                                       .exclusiveGroup = "comparison"});
    table.add(&MeshSettings::split, {.name = "split",
                                     .label = "Split view",
                                     .help = "Shows the original to the left of a line and the result to its right. "
                                             "The line is at this fraction of the width, and can be dragged",
                                     .defaultText = "none",
                                     .range = {0, 1},
                                     .slider = {0, 1},
                                     .exclusiveGroup = "comparison",
                                     .combines = true,
                                     .onChange = {then<MeshSettings>([](auto& s) { s.compare &= !s.split; })}});
}

void addMorphSettings(SettingTable& table)
{
    table.beginGroup({"Morph targets", DockPlace::Right, true});
    table.add(&MeshSettings::morphs, {.name = "morph",
                                      .label = "Morph targets",
                                      .help = "Shows a morph target or flex at this weight instead of the clip's. One "
                                              "without a name has its number from 0",
                                      .placeholder = "NAME=WEIGHT",
                                      .range = morphWeightRange,
                                      .slider = {0, 1},
                                      .weightRows = morphRows});
}

void addFollowingSettings(SettingTable& table)
{
    constexpr Range anywhere{-1000, 1000};
    table.add(&MeshSettings::pivot, {.name = "pivot",
                                     .label = "Pivot",
                                     .help = "The point that the camera orbits, from the model's centre in multiples "
                                             "of its radius. A double-click on the model sets it",
                                     .placeholder = "X,Y,Z",
                                     .range = anywhere,
                                     .secondRange = anywhere,
                                     .thirdRange = anywhere,
                                     .camera = true});
    table.add(&MeshSettings::followsRoot,
              {.name = "follow",
               .label = "Keep the camera on the model",
               .help = "Keeps the camera on the model as it moves, instead of framing its whole path",
               .needs = {when<MeshSettings>([](const auto& s) {
                             return s.clipIndex() >= 0;
                         }).because("No animation is playing.")}});
}

void addOverlaySettings(SettingTable& table)
{
    table.beginGroup({"Overlays", DockPlace::Right, true});
    table.add(&MeshSettings::colorBy,
              {.name = "color-by",
               .label = "Colour by",
               .help = "Colours the model by occlusion, one bone's weights, the error of each triangle or its distance "
                       "from the original, or with a checker that shows texture stretch",
               .choices = {"none", "occlusion", "weights", "error", "deviation", "checker"},
               .onChange = {bakesIf([](const auto& s) { return s.colorBy == MeshColoring::Occlusion; })}});
    table.add(&MeshSettings::bone, {.name = "bone",
                                    .label = "Bone",
                                    .help = "The bone whose weights are shown",
                                    .defaultText = "the first",
                                    .offer = [](const Settings& s) { return inputOf(s).jointNames; },
                                    .needs = {Need{hasBones}.because("The model has no bones.")},
                                    .onChange = {then<MeshSettings>([](auto& s) {
                                        s.colorBy = s.bone.empty() ? s.colorBy : MeshColoring::Weights;
                                    })}});
    table.add(&MeshSettings::skeleton, {.name = "skeleton",
                                        .label = "Show skeleton",
                                        .help = "Draws the bones over the model",
                                        .needs = {Need{hasBones}.because("The model has no bones.")}});
    table.add(
        &MeshSettings::edgeFaults,
        {.name = "open-edges", .label = "Show open edges", .help = "Marks the open edges and the non-manifold ones"});
    table.add(&MeshSettings::errorPlot,
              {.name = "error-plot",
               .label = "Show error plot",
               .help = "Plots the error against the number of triangles, for levels and for triangle counts"});
}

} // namespace tessera::ui::mesh_rows
