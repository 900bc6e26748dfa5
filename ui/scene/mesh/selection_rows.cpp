// The Mesh scene's rows for choosing faces.

#include "scene/mesh/mesh_rows.h"

namespace tessera::ui::mesh_rows {

void addSelectionSettings(SettingTable& table)
{
    table.beginGroup({.title = "Select", .isTucked = true});
    table.add(&MeshSettings::tool,
              {.name = "tool",
               .label = "Tool",
               .help = "Show the result, or show the selection and change it with the mouse: by smooth regions, with a "
                       "brush, or by the direction of a face",
               .choices = {"result", "pick", "skip", "facing", "paint", "erase"},
               .hasButtons = true,
               .camera = true,
               .onChange = {then<MeshSettings>([](auto& s) { s.placesStamp &= s.tool == SelectTool::None; })},
               .affectsResult = false});
    table.add(&MeshSettings::brushRadius, {.name = "brush-radius",
                                           .label = "Brush radius",
                                           .help = "How far the brush reaches",
                                           .placeholder = "LENGTH",
                                           .defaultText = "5% of the longest side",
                                           .range = {1e-15, 1e30},
                                           .sliderFor = lengthSlider(0.01, 0.3),
                                           .inUse = [](const Settings& s) { return usualBrushRadius * sizeOfInput(s); },
                                           .hundredPercent = sizeOfInput,
                                           .logarithmic = true,
                                           .decimals = 3,
                                           .camera = true,
                                           .needs = {when<MeshSettings>([](const auto& s) {
                                               return s.tool == SelectTool::Paint || s.tool == SelectTool::Erase;
                                           })},
                                           .affectsResult = false});
    table.add(places, &SurfacePlaces::picks,
              {.name = "pick",
               .label = "Picks",
               .help = "Work only on the smooth region nearest to this point; may be given several times",
               .placeholder = "X,Y,Z",
               .itemRanges = {anyNumber, anyNumber, anyNumber}});
    table.add(places, &SurfacePlaces::skips,
              {.name = "skip",
               .label = "Skips",
               .help = "Leave the smooth region nearest to this point alone; may be given several times",
               .placeholder = "X,Y,Z",
               .itemRanges = {anyNumber, anyNumber, anyNumber}});
    table.add(places, &SurfacePlaces::facing,
              {.name = "facing",
               .label = "Facing",
               .help = "Work only on the faces within this angle of a direction; may be given several times",
               .placeholder = "X,Y,Z,DEG",
               .itemRanges = {anyNumber, anyNumber, anyNumber, {0, 180}}});
    table.add(places, &SurfacePlaces::dabs,
              {.name = "brush",
               .label = "Brush",
               .help = "Select a round patch, or with a radius below 0 erase one; may be given several times",
               .placeholder = "X,Y,Z,RADIUS",
               .itemRanges = {anyNumber, anyNumber, anyNumber, anyNumber}});
    table.add(places, &SurfacePlaces::isInverted,
              {.name = "invert-selection", .label = "Invert", .help = "Work on the faces that are not selected"});
    for (const char* name : {"pick", "skip", "facing", "brush", "invert-selection"})
        table.addNeed(name, when<MeshSettings>(
                                [](const auto& s) {
                                    return !s.displaces() || s.hasPattern() || s.simplifies() ||
                                           s.subdivision.scheme != Scheme::Linear;
                                },
                                "A stamp goes by --stamp-at, and only a pattern by a selection."));
}

} // namespace tessera::ui::mesh_rows
