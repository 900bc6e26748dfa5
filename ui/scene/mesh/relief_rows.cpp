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
    table.beginGroup({.title = "Logos and text", .startsFolded = true, .step = 7});
    const Need stamping =
        when<MeshSettings>([](const auto& s) { return !s.places.stamps.empty(); }, "It needs --stamp.")
            .because("Add a logo or text first.");
    table.add(places, &SurfacePlaces::stamps,
              {.name = "stamp",
               .label = "Logos and text",
               .help = "An image to emboss once, or 'text:' followed by some words",
               .repeatable = true,
               .imageUse = ImageUse::Relief,
               .needs = {addsTriangles()},
               .onChange = {then<MeshSettings>(takeStamps)}});
    table.add(&MeshSettings::placesStamp,
              {.name = "place-stamp",
               .label = "Place with the mouse",
               .help = "Click on the model to put the logo there, and drag to size and turn it",
               .camera = true,
               .needs = {addsTriangles(), stamping},
               .onChange = {then<MeshSettings>([](auto& s) { s.tool = s.placesStamp ? SelectTool::None : s.tool; })},
               .affectsResult = false});
    table.add(places, &SurfacePlaces::stampPlaces,
              {.name = "stamp-at",
               .label = "Position",
               .help = "The centre of each stamp in turn, or 'auto'",
               .placeholder = "X,Y,Z",
               .defaultText = "on top",
               .itemRanges = {anyNumber, anyNumber, anyNumber},
               .itemToEdit = lastStamp,
               .needs = {addsTriangles(), stamping}});
    table.add(
        places, &SurfacePlaces::stampSizes,
        {.name = "stamp-size",
         .label = "Width",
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
               .label = "Rotation",
               .help = "The anticlockwise rotation of each stamp in turn",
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
    table.beginGroup({.title = "Relief", .startsFolded = true, .step = 8});
    const Need displacing = when<MeshSettings>(&MeshSettings::displaces, "It needs {}, --displace-pattern or --stamp.",
                                               OptionId::Displacement)
                                .because("Choose a height map, a pattern or a logo first.");
    const Need tiling =
        when<MeshSettings>(&MeshSettings::hasPattern, "It needs {} or --displace-pattern.", OptionId::Displacement)
            .because("Choose a height map or a pattern first.");
    table.add(&MeshSettings::displace, {.name = "displace",
                                        .label = "Height map",
                                        .help = "A greyscale image that moves the surface outwards where it is bright",
                                        .imageUse = ImageUse::Relief,
                                        .needs = {addsTriangles()},
                                        .onChange = {then<MeshSettings>(takeHeightMap)}});
    table.add(
        &MeshSettings::displacePattern,
        {.name = "displace-pattern",
         .label = "Pattern",
         .help = "A built-in height map to use instead of an image",
         .choices = {"none", "studs", "knurl", "bricks", "waves", "ribs", "wood", "hexagons", "scales", "weave",
                     "cobbles", "leather", "dimples", "tread", "sand"},
         .thumbnail = [](std::size_t choice) { return choice == 0 ? HeightMap() : mapOf(HeightPattern(choice - 1)); },
         .bringsDefaults = true,
         .needs = {addsTriangles()},
         .onChange = {then<MeshSettings>(takePattern)}});
    table.add(relief, &Displacement::height,
              {.name = "displace-height",
               .label = "Height",
               .help = "How far white raises the surface. A negative height engraves",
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
               .help = "The width of one repeat of the image on the surface",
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
               .label = "Midlevel",
               .help = "The grey value that leaves the surface where it is",
               .range = {-1e30, 1e30},
               .slider = {0, 1},
               .needs = {addsTriangles(), tiling}});
    table.add(relief, &Displacement::mapping,
              {.name = "displace-mapping",
               .label = "Mapping",
               .help = "How the image is projected onto the model. A part without UVs gets triplanar instead of UV",
               .choices = {"uv", "triplanar", "cylindrical", "spherical"},
               .needs = {addsTriangles(), tiling}});
    table.add(relief, &Displacement::faces,
              {.name = "faces",
               .label = "Faces",
               .help = "Outside leaves out holes, slots, threads and narrow faces. Auto does that for a closed solid, "
                       "and otherwise takes all faces",
               .choices = {"auto", "outside", "all"},
               .needs = {addsTriangles(), displacing}});
    table.add(
        relief, &Displacement::margin,
        {.name = "displace-margin",
         .label = "Edge margin",
         .help = "The distance over which the relief fades out before a sharp edge. With 0 it continues over the edge",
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
               .help = "Leaves the faces that a print stands on unchanged",
               .needs = {addsTriangles(), displacing}});
    table.add(refining, &RefineOptions::choosesError,
              {.name = "displace-auto-error",
               .label = "Choose the detail automatically",
               .help = "Adds as many triangles as the relief's height needs. Setting a level turns this off",
               .needs = {addsTriangles(), displacing, when<MeshSettings>([](const auto& s) {
                                                          return !s.subdivision.maxError && s.budget.empty();
                                                      }).because("An error or a triangle count sets the detail.")}});
    table.add(refining, &RefineOptions::nozzle,
              {.name = "nozzle",
               .label = "Nozzle width",
               .help = "The printer's nozzle, which sets the finest detail for STL and 3MF",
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
