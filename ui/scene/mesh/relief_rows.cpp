// The Mesh scene's rows for a relief and its stamps.

#include "scene/mesh/mesh_rows.h"

namespace tessera::ui::mesh_rows {
namespace {

void takeHeightMap(MeshSettings& settings)
{
    if (settings.displace) {
        settings.displacePattern.reset();
        settings.refining.choosesError = true;
    }
}

void takePattern(MeshSettings& settings)
{
    if (settings.displacePattern) {
        settings.displace = nullptr;
        settings.refining.choosesError = true;
    }
}

void takeStamps(MeshSettings& settings)
{
    settings.places.followStamps();
    settings.refining.choosesError |= !settings.places.stamps.empty();
}

/// It has one stamp, whose size is the default.
Displacement reliefInUse(const Settings& anySettings)
{
    const auto& settings = static_cast<const MeshSettings&>(anySettings);
    RefineOptions options;
    options.subdivision.displacement.emplace(settings.relief).stamps.resize(1);
    return fittedRelief(settings.input()->model, options);
}

std::size_t lastStamp(const Settings& settings)
{
    return std::max<std::size_t>(static_cast<const MeshSettings&>(settings).places.stamps.size(), 1) - 1;
}

void addStampSettings(SettingTable& table)
{
    const Need stamping =
        when<MeshSettings>([](const auto& s) { return !s.places.stamps.empty(); }, "It needs --stamp.");
    table.add(places, &SurfacePlaces::stamps,
              {.name = "stamp",
               .label = "Stamps",
               .help = "An image to raise once, or 'text:' and some words; may be given several times",
               .repeatable = true,
               .imageUse = ImageUse::Relief,
               .needs = {addsTriangles()},
               .onChange = {then<MeshSettings>(takeStamps)}});
    table.add(&MeshSettings::placesStamp,
              {.name = "place-stamp",
               .label = "Place it with the mouse",
               .help = "Show where the relief goes. A click on the model puts the stamp there, and a drag sizes and "
                       "turns it",
               .camera = true,
               .needs = {addsTriangles(), stamping},
               .onChange = {then<MeshSettings>([](auto& s) { s.tool = s.placesStamp ? SelectTool::None : s.tool; })},
               .affectsResult = false});
    table.add(places, &SurfacePlaces::stampPlaces,
              {.name = "stamp-at",
               .label = "Stamp at",
               .help = "The middle of each stamp in turn, or 'auto'",
               .placeholder = "X,Y,Z",
               .defaultText = "on top",
               .itemRanges = {anyNumber, anyNumber, anyNumber},
               .itemToEdit = lastStamp,
               .needs = {addsTriangles(), stamping}});
    table.add(
        places, &SurfacePlaces::stampSizes,
        {.name = "stamp-size",
         .label = "Stamp width",
         .help = "The width of each stamp in turn, or 'auto'",
         .placeholder = "LENGTH",
         .defaultText = "40% of the longest side",
         .inUse =
             [](const Settings& s) { return reliefInUse(s).stamps[0].size.value_or(usualStampSize * sizeOfInput(s)); },
         .hundredPercent = sizeOfInput,
         .logarithmic = true,
         .decimals = 3,
         .itemRanges = {{1e-15, 1e30}},
         .itemToEdit = lastStamp,
         .needs = {addsTriangles(), stamping}});
    table.add(places, &SurfacePlaces::stampAngles,
              {.name = "stamp-angle",
               .label = "Stamp angle",
               .help = "How far each stamp in turn is turned anticlockwise from upright",
               .unit = "°",
               .placeholder = "DEG",
               .defaultText = "0",
               .inUse = [](const Settings&) { return 0.0; },
               .decimals = 1,
               .itemRanges = {{-360, 360}},
               .itemToEdit = lastStamp,
               .needs = {addsTriangles(), stamping}});
}

} // namespace

void addReliefSettings(SettingTable& table)
{
    table.beginGroup({.title = "Relief", .isTucked = true});
    const Need displacing = when<MeshSettings>(&MeshSettings::displaces, "It needs {}, --displace-pattern or --stamp.",
                                               OptionId::Displacement);
    const Need tiling =
        when<MeshSettings>(&MeshSettings::hasPattern, "It needs {} or --displace-pattern.", OptionId::Displacement);
    table.add(&MeshSettings::displace,
              {.name = "displace",
               .label = "Height map",
               .help = "An image to move the surface along its normal by, read as plain numbers",
               .imageUse = ImageUse::Relief,
               .needs = {addsTriangles()},
               .onChange = {then<MeshSettings>(takeHeightMap)}});
    table.add(
        &MeshSettings::displacePattern,
        {.name = "displace-pattern",
         .label = "Pattern",
         .help = "A built-in height map, in place of an image",
         .choices = {"none", "studs", "knurl", "bricks", "waves", "ribs", "wood", "hexagons", "scales", "weave",
                     "cobbles", "leather", "dimples", "tread", "sand"},
         .thumbnail = [](std::size_t choice) { return choice == 0 ? HeightMap() : mapOf(HeightPattern(choice - 1)); },
         .bringsDefaults = true,
         .needs = {addsTriangles()},
         .onChange = {then<MeshSettings>(takePattern)}});
    table.add(relief, &Displacement::height,
              {.name = "displace-height",
               .label = "Height",
               .help = "How far white moves the surface; below 0 engraves",
               .placeholder = "LENGTH",
               .defaultText = "2% of the longest side, and at most 1 mm for a print",
               .range = {-1e30, 1e30},
               .sliderFor = lengthSlider(-0.05, 0.1),
               .inUse = [](const Settings& s) { return reliefInUse(s).height; },
               .hundredPercent = sizeOfInput,
               .decimals = 3,
               .needs = {addsTriangles(), displacing}});
    table.add(relief, &Displacement::tile,
              {.name = "displace-tile",
               .label = "Tile size",
               .help = "How wide the image is on the surface",
               .placeholder = "LENGTH",
               .defaultText = "as wide as the model, or once round it",
               .range = {1e-15, 1e30},
               .sliderFor = lengthSlider(0.2, 5),
               .inUse = [](const Settings& s) { return reliefInUse(s).tile.value_or(sizeOfInput(s)); },
               .hundredPercent = sizeOfInput,
               .logarithmic = true,
               .decimals = 3,
               .needs = {addsTriangles(), tiling}});
    table.add(relief, &Displacement::mid,
              {.name = "displace-mid",
               .label = "Middle",
               .help = "The value that leaves the surface where it is",
               .range = {-1e30, 1e30},
               .slider = {0, 1},
               .needs = {addsTriangles(), tiling}});
    table.add(relief, &Displacement::mapping,
              {.name = "displace-mapping",
               .label = "Mapping",
               .help = "How the image is laid on; uv is triplanar for a part without UVs",
               .choices = {"uv", "triplanar", "cylindrical", "spherical"},
               .needs = {addsTriangles(), tiling}});
    table.add(relief, &Displacement::faces,
              {.name = "faces",
               .label = "Faces",
               .help = "Outside spares bores, slots, sockets, threads and narrow faces; auto is that for a closed "
                       "solid, and otherwise all",
               .choices = {"auto", "outside", "all"},
               .needs = {addsTriangles(), displacing}});
    table.add(relief, &Displacement::margin,
              {.name = "displace-margin",
               .label = "Margin",
               .help = "The relief fades out over this length before a hard edge; with 0 it goes on over the edge",
               .placeholder = "LENGTH",
               .defaultText = "1.5 times the height",
               .range = {0, 1e30},
               .inUse = [](const Settings& s) { return marginPerHeight * std::abs(*reliefInUse(s).height); },
               .hundredPercent = sizeOfInput,
               .decimals = 3,
               .needs = {addsTriangles(), displacing}});
    table.add(relief, &Displacement::keepsBase,
              {.name = "keep-base",
               .label = "Keep the base flat",
               .help = "Leave the faces that a print stands on as they are",
               .needs = {addsTriangles(), displacing}});
    table.add(refining, &RefineOptions::choosesError,
              {.name = "displace-auto-error",
               .label = "Error to suit",
               .help = "Without an error or a budget, pick an error that suits the height; a level turns this off",
               .needs = {addsTriangles(), displacing, when<MeshSettings>([](const auto& s) {
                             return !s.subdivision.maxError && s.budget.empty();
                         })}});
    table.add(refining, &RefineOptions::nozzle,
              {.name = "nozzle",
               .label = "Nozzle",
               .help = "For STL and 3MF, the width that the error and the finest detail are picked to suit",
               .unit = "mm",
               .placeholder = "MM",
               .range = {0.01, 10},
               .needs = {addsTriangles(), displacing,
                         when<MeshSettings>(
                             [](const auto& s) {
                                 return s.refining.choosesError && !s.subdivision.maxError && s.budget.empty();
                             },
                             "It counts only without a level, an error or a budget.")}});
    addStampSettings(table);
}

} // namespace tessera::ui::mesh_rows
