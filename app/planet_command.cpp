#include "base/files.h"
#include "base/text.h"
#include "commands.h"
#include "mesh_output.h"
#include "scene/planet/export_settings.h"
#include "scene/planet/planet_model.h"
#include "scene_flags.h"

#include <tessera/error.h>
#include <tessera/planet_stream.h>

#include <fmt/format.h>

#include <set>

namespace tessera::app {
namespace {

using Product = ui::PlanetExportSettings::Product;

Usage planetUsage()
{
    Usage usage{
        .name = "tessera planet",
        .synopsis = "[options] [-o OUTPUT]",
        .summary =
            "Builds a planet or a region of it, as a mesh for an engine, a map, 3D Tiles, or a solid for a printer. "
            "By default it is one closed mesh with vertex colours, in metres: uniform and centred on "
            "the origin, or with --camera refined around that place, with the origin on the ground "
            "beneath it, +Y up and -Z north.",
        .options = MeshOutput::options(),
        .examples = {"tessera planet --preset toy --resolution 128 -o toy.glb",
                     "tessera planet --camera 46.5,8,2 --pixel-error 4 -o ground.glb",
                     "tessera planet --preset terran --bake 256 --budget 20000,5000 -o planet.glb",
                     "tessera planet --heightmap N46E007.hgt --region 46.5,7.5,40000 --tiles 2x2 -o alps.r16",
                     "tessera planet --preset toy --globe-depth 1 -o world/tileset.json",
                     "tessera planet --preset moon --diameter 150 --lithophane 0.8,3 --opening 60 -o lamp.stl"}};
    usage.common = {"output", "preset", "seed", "heightmap", "budget", "bake", "region", "diameter"};
    usage.options[0].setting.help.insert(
        usage.options[0].setting.help.find(". Without"),
        "; for a map, .png or .r16; for 3D Tiles, .json; for a region's trees and rocks, .csv");
    usage.options.push_back(
        sizeOption("Of a map or each of its tiles; with --camera, of the picture that the error is measured in"));
    usage.options.back().defaultText =
        "1025 along a region's longer side, 4096x2048 for the globe, 1280x720 with --camera";
    addSettingOptions(usage, ui::PlanetSettings(),
                      {"preset",    "seed",        "radius",       "relief",      "sea-level",   "roughness",
                       "erosion",   "ocean",       "sketch",       "temperature", "rainfall",    "palette",
                       "heightmap", "height-unit", "height-range", "exaggerate",  "pixel-error", "resolution",
                       "texture",   "fov",         "camera",       "heading",     "pitch"});
    addSettingOptions(usage, ui::PlanetExportSettings(), {"region", "tiles"});
    usage.options.push_back(
        {{.name = "globe", .help = "Export the whole planet, though its elevation is of a region", .group = "Area"}});
    addSettingOptions(usage, ui::PlanetExportSettings(),
                      {"budget", "bake", "map", "ground-error", "globe-depth", "tile-size", "diameter", "wall",
                       "opening", "lithophane", "level-sea"});
    for (Option& option : usage.options) {
        const std::string& name = option.setting.name;
        if (name == "resolution" || name == "camera" || name == "budget")
            option.setting.exclusiveGroup = "detail";
        if (name == "camera")
            option.defaultText = "none";
        if (name == "resolution")
            option.defaultText = "512; 256 for a region, baked maps or a print";
        if (name == "region" || name == "globe")
            option.setting.exclusiveGroup = "area";
        if (name == "tiles" || name == "region")
            option.setting.kind = ui::SettingKind::Text;
        option.setting.repeatable |= name == "region";
    }
    return usage;
}

/// What the output's name and the flags ask for.
Product productOf(const Arguments& arguments, bool isRegion)
{
    const auto hasAny = [&](std::initializer_list<const char*> names) {
        return std::ranges::any_of(names, [&](const char* name) { return arguments.has(name); });
    };
    const std::filesystem::path output = arguments.get<std::string>("output");
    const FileFormat* format = findFormat(output);
    if (lowerExtension(output) == ".json" || (output.empty() && hasAny({"ground-error", "globe-depth", "tile-size"})))
        return Product::Tileset;
    if (!output.empty() && !output.has_filename())
        throw OptionError(fmt::format("{0}: name a file. For 3D Tiles, write {0}tileset.json.", output.string()));
    if (lowerExtension(output) == ".csv")
        return Product::Cover;
    if (hasAny({"ground-error", "globe-depth", "tile-size"}))
        throw OptionError(
            "--ground-error, --globe-depth and --tile-size are for 3D Tiles, as with -o world/tileset.json.");
    if (std::set<std::string>{".png", ".r16", ".raw"}.contains(lowerExtension(output)) || arguments.has("map"))
        return Product::Map;
    if (!output.empty() && !format && arguments.has("size") && !arguments.has("camera"))
        return Product::Map; // which says what a map can be written as
    if (hasAny({"diameter", "wall", "opening", "lithophane"}) || (isRegion && format && format->isForPrinting))
        return Product::Print;
    return isRegion || hasAny({"bake", "budget", "tiles"}) ? Product::Mesh : Product::AsShown;
}

/// From the first --region, or else a regional elevation's own.
std::optional<PlanetRegion> regionFrom(const Arguments& arguments, const PlanetOptions& planet)
{
    if (!arguments.has("region"))
        return arguments.has("globe") || arguments.has("camera") ? std::nullopt : regionOfElevation(planet);
    return ui::parseRegion(std::get<std::string>(arguments.all("region").front()));
}

ui::PlanetExportSettings exportSettingsFrom(const Arguments& arguments, const std::optional<PlanetRegion>& region)
{
    ui::PlanetExportSettings settings;
    settings.product = productOf(arguments, region.has_value());
    if (arguments.has("level-sea") && settings.product != Product::Print)
        throw OptionError("--level-sea is for a printed region.");
    if (settings.product == Product::AsShown)
        return settings;
    if (settings.product == Product::Cover && !region)
        throw OptionError("A table of trees and rocks needs a --region.");
    if (arguments.has("ground-error") && !region)
        throw OptionError("--ground-error needs a --region to refine.");
    for (std::size_t index = 1; arguments.has("region") && index < arguments.all("region").size(); ++index) {
        if (settings.product != Product::Tileset)
            throw OptionError("Only 3D Tiles can have more than one --region.");
        settings.moreRegions.push_back(std::get<std::string>(arguments.all("region")[index]));
    }
    if (arguments.has("tiles") && !region)
        throw OptionError("--tiles needs a --region to cut.");
    if (arguments.has("tiles"))
        settings.set("tiles", pairFrom(arguments, "tiles", "two whole numbers, as NxM"));
    if (region)
        settings.takeRegion(*region);
    settings.levelSea = arguments.has("sea-level");
    const FileFormat* format = findFormat(arguments.get<std::string>("output"));
    if (!settings.onlyRegion || (format && format->holds.materials == Support::None))
        settings.bake = 0;
    const std::string product = ui::formatValue(settings.get("product"));
    const auto refuse = [&](const std::string& flag) {
        throw OptionError(
            fmt::format("--{} does not apply to {}.{}", flag,
                        settings.product < Product::Tileset
                            ? fmt::format("a {} of {}", product, settings.onlyRegion ? "a region" : "the globe")
                            : product,
                        settings.product < Product::Tileset && region && !arguments.has("region")
                            ? " The elevation is of a region; --globe gives the whole planet."
                            : ""));
    };
    for (const ui::Setting& setting : settings.table()) {
        if (!arguments.has(setting.name))
            continue;
        if (!setting.isEnabled(settings))
            refuse(setting.name);
        if (setting.name == "region" || setting.name == "tiles")
            continue;
        settings.set(setting.name, setting.name == "size" ? pairFrom(arguments, setting.name,
                                                                     "two whole numbers, as " + setting.placeholder)
                                                          : arguments.all(setting.name).back());
    }
    for (const char* flag : {"camera", "pixel-error", "fov", "heading", "pitch"}) {
        if (arguments.has(flag))
            refuse(flag);
    }
    for (const char* flag : {"flip-winding", "up", "scale", "vertex-colors"}) {
        if (arguments.has(flag) && settings.product != Product::Mesh && settings.product != Product::Print)
            refuse(flag);
    }
    if (settings.product == Product::Print && arguments.get<std::string>("up") == "y")
        refuse("up y");
    return settings;
}

void reportFiles(const WriteReport& written, Report& report)
{
    for (const std::filesystem::path& file : written.files)
        report.files.push_back(file.string());
    report.warnings.insert(report.warnings.end(), written.warnings.begin(), written.warnings.end());
}

/// Without --resolution, which for most products is their own and is not bound by the uniform planet's limit.
ui::PlanetSettings settingsFrom(const Arguments& arguments, Report& report)
{
    TerminalJob job(arguments);
    ui::PlanetSettings settings;
    applyArguments(arguments.without("resolution"), settings, report, job.phase("Reading"));
    // A lamp shows its picture, which made-up land has nothing to do with.
    if (arguments.has("lithophane") && settings.texture && !settings.heightmap && !arguments.has("relief"))
        settings.set("relief", 0.0);
    return settings;
}

void writeAsShown(const Arguments& arguments, ui::PlanetSettings& settings, MeshOutput& output, Report& report)
{
    settings.adaptive = arguments.has("camera");
    if (arguments.has("resolution"))
        settings.set("resolution", arguments.all("resolution").back());
    settings.check(limitsFrom(arguments).maxTriangles);
    if (!settings.adaptive && (arguments.has("pixel-error") || arguments.has("size") || arguments.has("fov")))
        report.warnings.emplace_back(DiagnosticCode::NoEffect,
                                     "--pixel-error, --size and --fov have no effect without --camera.");
    if (arguments.has("heading") || arguments.has("pitch"))
        report.warnings.emplace_back(
            DiagnosticCode::NoEffect,
            "--heading and --pitch do not change the mesh, which is refined in all directions.");

    const auto request = ui::planetRequest(settings, sizeFrom(arguments).y, limitsFrom(arguments).maxTriangles);
    request.requireRoomIn(output.path());
    reportFiles({.warnings = PlanetSurface(request.options).warnings()}, report);
    PlanetMesh planet = report.timed("compute", [&] { return request.build(output.job.phase("Building")); });
    report.fields["origin"] = {planet.origin.x, planet.origin.y, planet.origin.z};
    report.fields["rotation"] = {planet.rotation.x, planet.rotation.y, planet.rotation.z, planet.rotation.w};
    report.fields["depth"] = planet.depth;
    report.lines.push_back(fmt::format("Depth {}, origin at {:.3f}, {:.3f}, {:.3f}", planet.depth, planet.origin.x,
                                       planet.origin.y, planet.origin.z));
    output.finish(planetModel(std::move(planet.mesh), output.destination()), report);
}

void writeMeshes(const PlanetOptions& planet, const PlanetMeshOptions& mesh, MeshOutput& output, Report& report)
{
    PlanetMeshReport made = report.timed("compute", [&] {
        return exportPlanetMesh(planet, mesh, output.path(), output.writeOptions(report), output.job.phase("Building"));
    });
    for (std::size_t index = 0; index < made.levels.size(); ++index) {
        const PlanetMeshReport::Level& level = made.levels[index];
        nlohmann::ordered_json fields = {{"triangles", level.triangles}, {"vertices", level.vertices}};
        std::string line = fmt::format("{} triangles, {} vertices", groupDigits(double(level.triangles)),
                                       groupDigits(double(level.vertices)));
        if (level.maxError) {
            fields["max_error"] = *level.maxError;
            line += fmt::format(", heights within {:.4g} m", *level.maxError);
        }
        if (index == 0)
            report.fields.update(fields);
        if (made.levels.size() > 1)
            report.fields["lods"].push_back(fields);
        report.lines.push_back(made.levels.size() > 1 ? fmt::format("LOD{}: {}", index, line) : line);
    }
    if (mesh.print) {
        report.fields["size"] = {made.size.x, made.size.z, made.size.y};
        report.lines.push_back(
            fmt::format("{:.1f} x {:.1f} mm, and {:.1f} mm high", made.size.x, made.size.z, made.size.y));
    }
    reportFiles(made.written, report);
    output.keep(std::move(made.models));
}

void writeMaps(const Arguments& arguments, const PlanetOptions& planet, const PlanetMapOptions& map, TerminalJob& job,
               Report& report)
{
    const PlanetMapReport made = report.timed("compute", [&] {
        return exportPlanetMap(planet, map, arguments.get<std::string>("output"), replacingRules(arguments, report),
                               job.phase("Sampling"));
    });
    if (map.kind == PlanetMapOptions::Kind::Height)
        report.fields["height_range"] = {made.heightRange.x, made.heightRange.y};
    if (map.kind == PlanetMapOptions::Kind::Splat)
        report.fields["materials"] = splatMaterials;
    report.fields["spacing"] = made.spacing.x;
    report.fields["spacing_south"] = made.spacing.y;
    report.lines.push_back(ui::describeMap(map, made));
    reportFiles(made.written, report);
}

void writeTileset(const Arguments& arguments, const PlanetOptions& planet, const PlanetTilesetOptions& tileset,
                  TerminalJob& job, Report& report)
{
    const PlanetTilesetForecast forecast = forecastPlanetTileset(planet, tileset);
    report.fields["tiles"] = forecast.tiles;
    report.fields["depth"] = forecast.depth;
    report.fields["forecast_bytes"] = std::llround(forecast.bytes);
    if (!arguments.has("output")) {
        report.lines.push_back(ui::describeTileset(forecast));
        return;
    }
    report.announce("To write: " + ui::describeTileset(forecast));
    const PlanetTilesetReport made = report.timed("compute", [&] {
        return exportPlanetTileset(planet, tileset, arguments.get<std::string>("output"),
                                   replacingRules(arguments, report), job.phase("Making tiles"));
    });
    report.fields.update({{"triangles", made.triangles},
                          {"vertices", made.vertices},
                          {"instances", made.instances},
                          {"reused_tiles", made.reusedTiles},
                          {"bytes", made.bytes},
                          {"max_error", made.maxError}});
    if (made.reusedTiles > 0)
        report.lines.push_back(groupDigits(double(made.reusedTiles)) + " tiles were there from an earlier run");
    report.lines.push_back(fmt::format("{} triangles and {} trees and rocks in {} MB; the finest tiles are within {} m",
                                       groupDigits(double(made.triangles)), groupDigits(double(made.instances)),
                                       groupDigits(std::ceil(double(made.bytes) / 1e6)),
                                       made.maxError < 100 ? fmt::format("{:.3g}", made.maxError)
                                                           : groupDigits(std::ceil(made.maxError))));
    reportFiles(made.written, report);
}

void writeCover(const Arguments& arguments, const PlanetOptions& planet, const PlanetRegion& region, TerminalJob& job,
                Report& report)
{
    const PlanetCoverReport made = report.timed("compute", [&] {
        return exportPlanetCover(planet, region, arguments.get<std::string>("output"),
                                 replacingRules(arguments, report), job.phase("Planting"));
    });
    report.fields["instances"] = made.rows;
    report.lines.push_back(groupDigits(double(made.rows)) + " trees and rocks");
    reportFiles(made.written, report);
}

} // namespace

bool runPlanet(const Words& words, Report& report)
{
    const auto arguments = parseCommand(planetUsage(), words, report);
    if (!arguments)
        return false;
    // A tileset makes its own folder.
    if (arguments->has("output") && productOf(*arguments, false) != Product::Tileset)
        requireWritable(arguments->get<std::string>("output"));
    ui::PlanetSettings settings = settingsFrom(*arguments, report);
    const PlanetOptions planet = settings.options(limitsFrom(*arguments).maxTriangles);
    const ui::PlanetExportSettings wanted = exportSettingsFrom(*arguments, regionFrom(*arguments, planet));
    if (wanted.product == Product::Map || wanted.product >= Product::Tileset) {
        TerminalJob job(*arguments);
        if (wanted.product == Product::Map)
            writeMaps(*arguments, planet, wanted.mapOptions(), job, report);
        else if (wanted.product == Product::Tileset)
            writeTileset(*arguments, planet, wanted.tilesetOptions(), job, report);
        else
            writeCover(*arguments, planet, wanted.chosenRegion().value_or(PlanetRegion()), job, report);
        return true;
    }
    MeshOutput output(*arguments);
    if (wanted.product == Product::AsShown)
        writeAsShown(*arguments, settings, output, report);
    else
        writeMeshes(planet, wanted.meshOptions(), output, report);
    return true;
}

} // namespace tessera::app
