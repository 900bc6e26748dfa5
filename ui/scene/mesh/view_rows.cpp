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
    table.add(
        &MeshSettings::lighting,
        {.name = "lighting",
         .label = "Lighting",
         .help = "One lamp that goes with the camera, or a photographer's studio with reflections and tone mapping",
         .choices = {"classic", "studio"},
         .needs = {{[](const Settings& s) { return s.shading != Shading::Wireframe; }}}});
    table.add(
        &MeshSettings::ground,
        {.name = "ground", .label = "Ground and shadow", .help = "Draw a floor under the model, with its shadow"});
    table.add(&MeshSettings::compare, {.name = "compare",
                                       .label = "Before and after",
                                       .help = "Show the input beside the result, on one camera",
                                       .exclusiveGroup = "comparison"});
    table.add(&MeshSettings::split, {.name = "split",
                                     .label = "Split view",
                                     .help = "Show the input left of a line and the result right of it; the line is at "
                                             "this share of the width, and can be dragged",
                                     .defaultText = "none",
                                     .range = {0, 1},
                                     .slider = {0, 1},
                                     .exclusiveGroup = "comparison",
                                     .combines = true,
                                     .onChange = {then<MeshSettings>([](auto& s) { s.compare &= !s.split; })}});
}

void addMorphSettings(SettingTable& table)
{
    table.beginGroup({"Morphs", DockPlace::Right, true});
    table.add(&MeshSettings::morphs,
              {.name = "morph",
               .label = "Morph targets",
               .help = "The weight at which a morph target or flex is shown, in place of the clip's; one without a "
                       "name goes by its number from 0; may be given several times",
               .placeholder = "NAME=WEIGHT",
               .range = morphWeightRange,
               .slider = {0, 1},
               .weightRows = morphRows});
}

void addFollowingSettings(SettingTable& table)
{
    constexpr Range anywhere{-1000, 1000};
    table.add(&MeshSettings::pivot,
              {.name = "pivot",
               .label = "Pivot",
               .help = "The point to orbit about, in radii of the framed model from its middle; a double-click sets it",
               .placeholder = "X,Y,Z",
               .range = anywhere,
               .secondRange = anywhere,
               .thirdRange = anywhere,
               .camera = true});
    table.add(&MeshSettings::followsRoot,
              {.name = "follow",
               .label = "Follow the root",
               .help = "Go along with a model that its clip takes away, in place of framing its whole path",
               .needs = {when<MeshSettings>([](const auto& s) { return s.clipIndex() >= 0; })}});
}

void addOverlaySettings(SettingTable& table)
{
    table.beginGroup({"Overlays", DockPlace::Right, true});
    table.add(&MeshSettings::colorBy,
              {.name = "color-by",
               .label = "Colour by",
               .help =
                   "Occlusion alone, or a heat map of one bone's weights, of each triangle's error or of how far it "
                   "has moved from the input; or a checker that shows how a texture would stretch",
               .choices = {"none", "occlusion", "weights", "error", "deviation", "checker"},
               .onChange = {bakesIf([](const auto& s) { return s.colorBy == MeshColoring::Occlusion; })}});
    table.add(&MeshSettings::bone, {.name = "bone",
                                    .label = "Bone",
                                    .help = "The bone whose weights are shown; turns that on",
                                    .defaultText = "the first",
                                    .offer = [](const Settings& s) { return inputOf(s).jointNames; },
                                    .needs = {{hasBones}},
                                    .onChange = {then<MeshSettings>([](auto& s) {
                                        s.colorBy = s.bone.empty() ? s.colorBy : MeshColoring::Weights;
                                    })}});
    table.add(
        &MeshSettings::skeleton,
        {.name = "skeleton", .label = "Skeleton", .help = "Draw the bones over the model", .needs = {{hasBones}}});
    table.add(&MeshSettings::edgeFaults,
              {.name = "open-edges", .label = "Open edges", .help = "Mark the open and the non-manifold edges"});
    table.add(&MeshSettings::errorPlot, {.name = "error-plot",
                                         .label = "Error plot",
                                         .help = "Plot the error against the triangles, for levels and for budgets"});
}

} // namespace tessera::ui::mesh_rows
