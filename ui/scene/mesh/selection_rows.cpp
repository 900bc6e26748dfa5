// The Mesh scene's rows for choosing faces.

#include "scene/mesh/mesh_rows.h"

namespace tessera::ui::mesh_rows {

void addSelectionSettings(SettingTable& table)
{
    table.beginGroup({.title = "Selection", .startsFolded = true, .step = 3});
    table.add(&MeshSettings::tool,
              {.name = "tool",
               .label = "Tool",
               .help = "Shows the result, or lets you select faces with the mouse: by smooth region, by direction or "
                       "with a brush",
               .choices = {"result", "pick", "skip", "facing", "paint", "erase"},
               .hasButtons = true,
               .camera = true,
               .onChange = {then<MeshSettings>([](auto& s) { s.placesStamp &= s.tool == SelectTool::None; })},
               .affectsResult = false});
    table.add(&MeshSettings::brushRadius, {.name = "brush-radius",
                                           .label = "Brush radius",
                                           .help = "The radius of the selection brush",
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
                                                         return s.tool == SelectTool::Paint ||
                                                                s.tool == SelectTool::Erase;
                                                     }).because("Choose the Paint or the Erase tool.")},
                                           .affectsResult = false});
    table.add(places, &SurfacePlaces::picks,
              {.name = "pick",
               .label = "Picked regions",
               .help = "Works only on the smooth region that is nearest to this point",
               .placeholder = "X,Y,Z",
               .itemRanges = {anyNumber, anyNumber, anyNumber}});
    table.add(places, &SurfacePlaces::skips,
              {.name = "skip",
               .label = "Skipped regions",
               .help = "Leaves the smooth region that is nearest to this point unchanged",
               .placeholder = "X,Y,Z",
               .itemRanges = {anyNumber, anyNumber, anyNumber}});
    table.add(places, &SurfacePlaces::facing,
              {.name = "facing",
               .label = "Direction",
               .help = "Works only on the faces that are within an angle of this direction",
               .placeholder = "X,Y,Z,DEG",
               .itemRanges = {anyNumber, anyNumber, anyNumber, {0, 180}}});
    table.add(places, &SurfacePlaces::dabs,
              {.name = "brush",
               .label = "Brush dabs",
               .help = "Selects a round patch. A negative radius erases one",
               .placeholder = "X,Y,Z,RADIUS",
               .itemRanges = {anyNumber, anyNumber, anyNumber, anyNumber}});
    table.add(
        places, &SurfacePlaces::isInverted,
        {.name = "invert-selection", .label = "Invert selection", .help = "Works on the faces that are not selected"});
    for (const char* name : {"pick", "skip", "facing", "brush", "invert-selection"})
        table.addNeed(name, when<MeshSettings>(
                                [](const auto& s) {
                                    return !s.displaces() || s.hasPattern() || s.simplifies() ||
                                           s.subdivision.scheme != Scheme::Linear;
                                },
                                "A stamp goes by --stamp-at, and only a pattern by a selection.")
                                .because("A selection applies to a pattern, and not to a logo."));
}

} // namespace tessera::ui::mesh_rows
