#include "scene/planet/export_settings.h"

#include "base/text.h"

#include <fmt/format.h>

namespace tessera::ui {
namespace {

using Choices = PlanetExportSettings;
using Product = Choices::Product;
using Path = std::filesystem::path;

bool makesTriangles(const Choices& choices)
{
    return choices.product == Product::Mesh || choices.product == Product::Print;
}

void resetMapSize(Choices& choices)
{
    choices.size = choices.onlyRegion ? glm::dvec2(PlanetMapOptions().size) : Choices().size;
}

void addAreaSettings(SettingTable& table)
{
    const auto ofRegion = when<Choices>([](const auto& s) {
                              return s.product != Product::AsShown && s.chosenRegion();
                          }).because("Choose a region first.");
    table.beginGroup({"Area"});
    table.add(&Choices::product,
              {.name = "product",
               .label = "Export",
               .help = "The mesh on show with vertex colours, a mesh for an engine, an image, a solid for a printer, "
                       "the whole planet for streaming, or a table of a region's trees and rocks",
               .choices = {"as shown", "mesh", "map", "print", "3D Tiles", "trees and rocks"}});
    table.add(&Choices::onlyRegion,
              {.name = "only-region",
               .label = "Choose a region",
               .help = "A rectangle of ground in place of the globe, or for 3D Tiles the ground to refine",
               .needs = {when<Choices>([](const auto& s) {
                             return s.product != Product::AsShown && s.product != Product::Cover;
                         }).because("This kind of export has no choice of area.")},
               .onChange = {then<Choices>(resetMapSize)}});
    table.add(&Choices::region,
              {.name = "region",
               .label = "Centre and width",
               .help = "A rectangle of ground, by its centre and its sides in metres; 3D Tiles can have several",
               .unit = "°",
               .placeholder = "LAT,LON,W[xH]",
               .defaultText = "a regional elevation file's extent, or else the whole globe",
               .range = {-90, 90},
               .secondRange = {-360, 360},
               .thirdRange = {1e-9, 2e9},
               .decimals = 4,
               .needs = {ofRegion}});
    table.add(&Choices::northSide, {.name = "north-side",
                                    .label = "South to north",
                                    .help = "The region's other side, if it is no square",
                                    .unit = "m",
                                    .range = {1e-9, 2e9},
                                    .clearedText = "The same",
                                    .decimals = 0,
                                    .needs = {ofRegion}});
    table.add(&Choices::tiles, {.name = "tiles",
                                .label = "Tiles",
                                .help = "Cut the region into files, so many to the east and to the south",
                                .placeholder = "NxM",
                                .defaultText = "1x1",
                                .range = {1, 64},
                                .secondRange = {1, 64},
                                .decimals = 0,
                                .needs = {ofRegion, when<Choices>([](const auto& s) {
                                                        return s.product < Product::Tileset;
                                                    }).because("Only a mesh, a map or a print can be cut up.")}});
}

void addTilesetSettings(SettingTable& table)
{
    const auto ofTileset =
        when<Choices>([](const auto& s) { return s.product == Product::Tileset; }).because("It is for 3D Tiles.");
    const auto ofRegions = when<Choices>([](const auto& s) {
                               return s.product == Product::Tileset && s.onlyRegion;
                           }).because("It is for 3D Tiles with a region.");
    table.beginGroup({"For 3D Tiles"});
    table.add(&Choices::moreRegions,
              {.name = "more-regions",
               .label = "More regions",
               .help = "The latitude, longitude and width in metres of each, with spaces between",
               .placeholder = "LAT,LON,W",
               .itemRanges = {{-90, 90}, {-360, 360}, {1e-9, 2e9}},
               .needs = {ofRegions}});
    table.add(&Choices::groundError, {.name = "ground-error",
                                      .label = "Ground error",
                                      .help = "How far the finest tiles may lie from the true ground, in metres",
                                      .unit = "m",
                                      .placeholder = "METRES",
                                      .defaultText = "for each region, 1/5,000 of its longer side",
                                      .range = {1e-9, 1e9},
                                      .clearedText = "Auto",
                                      .decimals = 2,
                                      .needs = {ofRegions}});
    table.add(&Choices::globeDepth, {.name = "globe-depth",
                                     .label = "Globe depth",
                                     .help = "How many times every part of the globe is split into four tiles",
                                     .range = {0, 7},
                                     .needs = {ofTileset}});
    table.add(&Choices::tileSize, {.name = "tile-size",
                                   .label = "Tile size",
                                   .help = "Texels along a tile, as a power of 2",
                                   .unit = "px",
                                   .range = {16, 1024},
                                   .needs = {ofTileset}});
}

void addEngineSettings(SettingTable& table)
{
    const auto ofMap =
        when<Choices>([](const auto& s) { return s.product == Product::Map; }).because("It is for a map.");
    table.beginGroup({"For an engine"});
    table.add(&Choices::budget,
              {.name = "budget",
               .label = "Triangle count",
               .help = "Puts this many triangles where the terrain needs them. Several counts give levels of detail",
               .placeholder = "N[,N...]",
               .defaultText = "none",
               .range = {2, 2e9},
               .logarithmic = true,
               .needs = {when<Choices>(makesTriangles).because("It is for a mesh or a print.")}});
    table.add(&Choices::resolution, {.name = "resolution",
                                     .label = "Resolution",
                                     .help = "Squares along a cube face or a tile",
                                     .range = {1, 2e9},
                                     .needs = {when<Choices>([](const auto& s) {
                                                   return makesTriangles(s) && s.budget.empty();
                                               }).because("It is for a mesh or a print without a triangle count.")}});
    table.add(
        &Choices::bake,
        {.name = "bake",
         .label = "Baked maps",
         .help = "Texels of colour, normal and roughness maps along a cube face or a tile; 0 gives vertex colours",
         .unit = "px",
         .defaultText = "0; 1024 for a region",
         .range = {0, 16384},
         .needs = {
             when<Choices>([](const auto& s) { return s.product == Product::Mesh; }).because("It is for a mesh.")}});
    table.add(&Choices::map, {.name = "map",
                              .label = "Map",
                              .help = "What the image shows: heights with the seabed, a texture, the weights of the "
                                      "ground's materials, water, or the drained area",
                              .choices = {"height", "color", "normal", "splat", "water", "flow"},
                              .needs = {ofMap}});
    table.add(&Choices::size, {.name = "size",
                               .label = "Size",
                               .help = "Of the image, or of each tile's",
                               .unit = "px",
                               .placeholder = "WxH",
                               .range = {2, 32768},
                               .secondRange = {2, 32768},
                               .decimals = 0,
                               .needs = {ofMap}});
}

void addPrintSettings(SettingTable& table)
{
    const auto ofPrint =
        when<Choices>([](const auto& s) { return s.product == Product::Print; }).because("It is for a print.");
    const auto ofGlobe = when<Choices>([](const auto& s) {
                             return s.product == Product::Print && !s.onlyRegion;
                         }).because("It is for a printed globe.");
    table.beginGroup({"For a printer"});
    table.add(&Choices::diameter, {.name = "diameter",
                                   .label = "Diameter",
                                   .help = "Print the globe this large, or a region with this longer side; Z is up",
                                   .unit = "mm",
                                   .placeholder = "MM",
                                   .range = {1, 1e5},
                                   .decimals = 1,
                                   .needs = {ofPrint}});
    table.add(&Choices::wall, {.name = "wall",
                               .label = "Wall",
                               .help = "Make the globe hollow, with at least this wall; under a region, the base",
                               .unit = "mm",
                               .placeholder = "MM",
                               .defaultText = "0, which is solid; 3 under a region",
                               .range = {0, 1e5},
                               .needs = {ofPrint}});
    table.add(&Choices::opening, {.name = "opening",
                                  .label = "Opening",
                                  .help = "The width of a hole at the south pole of a hollow globe",
                                  .unit = "mm",
                                  .placeholder = "MM",
                                  .range = {0, 1e5},
                                  .decimals = 1,
                                  .needs = {ofGlobe}});
    table.add(&Choices::lithophane,
              {.name = "lithophane",
               .label = "Lithophane",
               .help = "For a lamp: the wall where the planet is brightest, and where it is darkest",
               .unit = "mm",
               .placeholder = "THIN,THICK",
               .defaultText = "none",
               .range = {0, 1e5},
               .secondRange = {0, 1e5},
               .needs = {ofGlobe}});
    table.add(&Choices::levelSea,
              {.name = "level-sea",
               .label = "Level the sea",
               .help = "In a printed region of real elevation, make all that is below sea level flat water",
               .defaultText = "off, unless --sea-level is given",
               .needs = {when<Choices>([](const auto& s) {
                             return s.product == Product::Print && s.onlyRegion;
                         }).because("It is for a printed region.")}});
}

std::string withFiles(const std::string& what, double files)
{
    return what + (files > 1 ? fmt::format(" in {} files", groupDigits(files)) : "");
}

std::string withFilesAndBytes(const std::string& what, double files, double bytes)
{
    return fmt::format("{}, about {} MB", withFiles(what, files), groupDigits(std::ceil(bytes / 1e6)));
}

std::string forecastOf(const PlanetMapOptions& map)
{
    const bool isSplat = map.kind == PlanetMapOptions::Kind::Splat;
    const double images = (map.region ? map.region->tiles.x * map.region->tiles.y : 1) * (isSplat ? 2 : 1);
    return withFilesAndBytes(fmt::format("{}×{} samples", map.size.x, map.size.y), images + (isSplat ? 1 : 0),
                             (map.kind == PlanetMapOptions::Kind::Water ? 0.05 : 1.5) * images * map.size.x *
                                 map.size.y);
}

Export prepareMesh(const PlanetOptions& planet, const PlanetMeshOptions& mesh)
{
    validate(mesh, planet);
    const double sheets = mesh.region ? mesh.region->tiles.x * mesh.region->tiles.y : 6;
    const double levels = std::max(double(mesh.budgets.size()), 1.0);
    const double triangles = planetTriangleEstimate(mesh);
    double all = triangles;
    for (std::size_t level = 1; level < mesh.budgets.size(); ++level)
        all += double(mesh.budgets[level]);
    std::string what = groupDigits(triangles) + " triangles";
    if (mesh.print)
        what = fmt::format("{:g} mm across, with about {}", mesh.print->diameter, what);
    return {.suggestedName = mesh.print ? "planet.stl" : "planet.glb",
            .description = withFiles(what, levels * (mesh.region ? sheets : 1)),
            .write = [=](const Path& path, const WriteOptions& how,
                         const JobControl& job) { return exportPlanetMesh(planet, mesh, path, how, job).written; },
            // As PNG, the three maps of a texel come to about two bytes.
            .size = {all, 2.0 * levels * sheets * mesh.bake * mesh.bake},
            .metresPerUnit = mesh.print ? 0.001 : 1};
}

Export prepareTileset(const PlanetOptions& planet, const PlanetTilesetOptions& tileset)
{
    return {
        .suggestedName = "tileset.json",
        .description = describeTileset(forecastPlanetTileset(planet, tileset)),
        .write = [=](const Path& path, const WriteOptions& how,
                     const JobControl& job) { return exportPlanetTileset(planet, tileset, path, how, job).written; },
        .filters = {"3D Tiles (*.json)"}};
}

Export prepareCover(const PlanetOptions& planet, const PlanetRegion& region)
{
    validateCover(region, planet);
    return {.suggestedName = "trees.csv",
            .description = fmt::format("The trees and rocks of {:.3g} km²", region.sides().x * region.sides().y / 1e6),
            .write = [=](const Path& path, const WriteOptions& how,
                         const JobControl& job) { return exportPlanetCover(planet, region, path, how, job).written; },
            .filters = {"Table (*.csv)"}};
}

} // namespace

const SettingTable& PlanetExportSettings::table() const
{
    static const SettingTable settings = [] {
        SettingTable table;
        addAreaSettings(table);
        addEngineSettings(table);
        addTilesetSettings(table);
        addPrintSettings(table);
        return table;
    }();
    return settings;
}

void PlanetExportSettings::takeRegion(const PlanetRegion& wanted)
{
    onlyRegion = true;
    region = {wanted.latitude, wanted.longitude, wanted.side};
    northSide = wanted.northSide;
    const glm::dvec2 ofTile = wanted.northSide ? wanted.sides() / tiles : glm::dvec2(1);
    const double steps = PlanetMapOptions().size.x - 1;
    size = glm::max(glm::round(steps * ofTile / std::max(ofTile.x, ofTile.y)), 1.0) + 1.0;
}

std::optional<PlanetRegion> PlanetExportSettings::chosenRegion() const
{
    return onlyRegion || product == Product::Cover
               ? std::optional(PlanetRegion{region.x, region.y, region.z, tiles, northSide})
               : std::nullopt;
}

PlanetMeshOptions PlanetExportSettings::meshOptions() const
{
    PlanetMeshOptions mesh{chosenRegion(), resolution, {budget.begin(), budget.end()}};
    if (product == Product::Print)
        mesh.print = onlyRegion ? PlanetPrint{.diameter = diameter, .wall = wall, .levelsSea = levelSea}
                                : PlanetPrint{diameter, wall, opening, lithophane};
    else
        mesh.bake = bake;
    return mesh;
}

PlanetMapOptions PlanetExportSettings::mapOptions() const
{
    return {chosenRegion(), map, size};
}

PlanetTilesetOptions PlanetExportSettings::tilesetOptions() const
{
    PlanetTilesetOptions tileset{.globeDepth = globeDepth, .tileSize = tileSize};
    if (const std::optional<PlanetRegion> first = chosenRegion()) {
        tileset.groundError = groundError;
        tileset.regions.push_back(*first);
        std::ranges::transform(moreRegions, std::back_inserter(tileset.regions), parseRegion);
    }
    return tileset;
}

Export PlanetExportSettings::prepare(const PlanetOptions& planet) const
{
    if (product == Product::Tileset)
        return prepareTileset(planet, tilesetOptions());
    if (product == Product::Cover)
        return prepareCover(planet, chosenRegion().value_or(PlanetRegion()));
    if (product == Product::Map) {
        const PlanetMapOptions options = mapOptions();
        validate(options, planet);
        const auto write = [=](const Path& path, const WriteOptions& how, const JobControl& job) {
            PlanetMapReport report = exportPlanetMap(planet, options, path, how, job);
            // The file cannot hold these, and they must stay in sight until they are noted down.
            if (options.kind == PlanetMapOptions::Kind::Height)
                report.written.warnings.emplace_back(
                    DiagnosticCode::OutputNotice,
                    fmt::format("Import {} with {}.", path.filename().string(), describeMap(options, report)));
            return report.written;
        };
        Export prepared{.suggestedName = formatValue(get("map")) + ".png",
                        .description = forecastOf(options),
                        .write = write,
                        .filters = {"PNG image (*.png)"}};
        if (map == PlanetMapOptions::Kind::Height)
            prepared.filters.emplace_back("Raw 16-bit heights (*.r16)");
        return prepared;
    }
    return prepareMesh(planet, meshOptions());
}

PlanetRegion parseRegion(const std::string& text)
{
    const SettingTable& table = PlanetExportSettings().table();
    const std::size_t cross = text.find_first_of("xX");
    const auto numbers = std::get<glm::dvec3>(parseValue(*table.find("region"), text.substr(0, cross)));
    PlanetRegion region{numbers.x, numbers.y, numbers.z};
    if (cross != std::string::npos) {
        Setting height = *table.find("north-side");
        height.name = "region's H";
        height.clearable = false;
        region.northSide = std::get<double>(parseValue(height, text.substr(cross + 1)));
    }
    return region;
}

std::string describeTileset(const PlanetTilesetForecast& forecast)
{
    const auto tiles = double(forecast.tiles);
    return withFilesAndBytes(groupDigits(tiles) + " tiles", tiles + 4, forecast.bytes) +
           (forecast.groundError ? fmt::format(", with the ground within {:.3g} m", *forecast.groundError) : "");
}

std::string describeMap(const PlanetMapOptions& map, const PlanetMapReport& report)
{
    std::string apart = fmt::format("{:.7g}", report.spacing.x);
    if (const std::string south = fmt::format("{:.7g}", report.spacing.y); south != apart)
        apart += " by " + south;
    std::string samples = fmt::format("{}x{} samples {} m apart", map.size.x, map.size.y, apart);
    if (map.kind != PlanetMapOptions::Kind::Height)
        return samples;
    return fmt::format("{}, from {:.7g} to {:.7g} m high", samples, report.heightRange.x, report.heightRange.y);
}

} // namespace tessera::ui
