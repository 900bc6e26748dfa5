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
        .synopsis = "[options] [-o MESH or MAP]",
        .summary = "Builds a planet or a region of it, as a mesh for an engine, a map, or a solid for a printer. "
                   "By default it is one closed mesh with vertex colours, in metres: uniform and centred on "
                   "the origin, or with --camera refined around that place, with the origin on the ground "
                   "beneath it, +Y up and -Z north.",
        .options = MeshOutput::options(),
        .examples = {"tessera planet --preset toy --resolution 128 -o toy.glb",
                     "tessera planet --camera 46.5,8,2 --pixel-error 4 -o ground.glb",
                     "tessera planet --preset terran --bake 1024 --budget 50000,10000 -o planet.glb",
                     "tessera planet --heightmap N46E007.hgt --region 46.5,7.5,40000 --tiles 2x2 -o alps.r16",
                     "tessera planet --preset moon --diameter 150 --lithophane 0.8,3 --opening 60 -o lamp.stl"}};
    usage.common = {"output", "preset", "seed", "heightmap", "budget", "bake", "region", "diameter"};
    usage.options[0].setting.help.insert(usage.options[0].setting.help.find(". Without"), "; for a map, .png or .r16");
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
                      {"budget", "bake", "map", "diameter", "wall", "opening", "lithophane", "level-sea"});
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
    if (std::set<std::string>{".png", ".r16", ".raw"}.contains(lowerExtension(output)) || arguments.has("map"))
        return Product::Map;
    if (!output.empty() && !format && arguments.has("size") && !arguments.has("camera"))
        return Product::Map; // which says what a map can be written as
    if (hasAny({"diameter", "wall", "opening", "lithophane"}) || (isRegion && format && format->isForPrinting))
        return Product::Print;
    return isRegion || hasAny({"bake", "budget", "tiles"}) ? Product::Mesh : Product::AsShown;
}

/// From --region, or else a regional elevation's own.
std::optional<PlanetRegion> regionFrom(const Arguments& arguments, const PlanetOptions& planet)
{
    if (!arguments.has("region"))
        return arguments.has("globe") || arguments.has("camera") ? std::nullopt : regionOfElevation(planet);
    const ui::SettingTable& table = ui::PlanetExportSettings().table();
    const auto text = arguments.get<std::string>("region");
    const std::size_t cross = text.find_first_of("xX");
    const auto numbers = std::get<glm::dvec3>(ui::parseValue(*table.find("region"), text.substr(0, cross)));
    PlanetRegion region{numbers.x, numbers.y, numbers.z};
    if (cross != std::string::npos) {
        ui::Setting height = *table.find("north-side");
        height.name = "region's H";
        height.clearable = false;
        region.northSide = std::get<double>(ui::parseValue(height, text.substr(cross + 1)));
    }
    return region;
}

ui::PlanetExportSettings exportSettingsFrom(const Arguments& arguments, const std::optional<PlanetRegion>& region)
{
    ui::PlanetExportSettings settings;
    settings.product = productOf(arguments, region.has_value());
    if (arguments.has("level-sea") && settings.product != Product::Print)
        throw OptionError("--level-sea is for a printed region.");
    if (settings.product == Product::AsShown)
        return settings;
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
    const auto refuse = [&](const std::string& flag) {
        throw OptionError(fmt::format(
            "--{} does not apply to a {} of {}.{}", flag, ui::formatValue(settings.get("product")),
            settings.onlyRegion ? "a region" : "the globe",
            region && !arguments.has("region") ? " The elevation is of a region; --globe gives the whole planet."
                                               : ""));
    };
    for (const ui::Setting& setting : settings.table()) {
        if (!arguments.has(setting.name) || setting.name == "region" || setting.name == "tiles")
            continue;
        if (!setting.isEnabled(settings))
            refuse(setting.name);
        settings.set(setting.name, setting.name == "size" ? pairFrom(arguments, setting.name,
                                                                     "two whole numbers, as " + setting.placeholder)
                                                          : arguments.all(setting.name).back());
    }
    for (const char* flag : {"camera", "pixel-error", "fov", "heading", "pitch"}) {
        if (arguments.has(flag))
            refuse(flag);
    }
    for (const char* flag : {"flip-winding", "up", "scale", "vertex-colors"}) {
        if (arguments.has(flag) && settings.product == Product::Map)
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
    TerminalJob job(limitsFrom(arguments).threads, arguments.has("quiet"));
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
    output.finish(planetModel(std::move(planet.mesh), output.path()), report);
}

void writeMeshes(const PlanetOptions& planet, const PlanetMeshOptions& mesh, MeshOutput& output, Report& report)
{
    const PlanetMeshReport made = report.timed("compute", [&] {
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
    report.fields["spacing"] = made.spacing.x;
    report.fields["spacing_south"] = made.spacing.y;
    report.lines.push_back(ui::describeMap(map, made));
    reportFiles(made.written, report);
}

} // namespace

bool runPlanet(const Words& words, Report& report)
{
    const auto arguments = parseCommand(planetUsage(), words);
    if (!arguments)
        return false;
    if (arguments->has("output"))
        requireWritable(arguments->get<std::string>("output"));
    ui::PlanetSettings settings = settingsFrom(*arguments, report);
    const PlanetOptions planet = settings.options(limitsFrom(*arguments).maxTriangles);
    const ui::PlanetExportSettings wanted = exportSettingsFrom(*arguments, regionFrom(*arguments, planet));
    if (wanted.product == Product::Map) {
        TerminalJob job(limitsFrom(*arguments).threads, arguments->has("quiet"));
        writeMaps(*arguments, planet, wanted.mapOptions(), job, report);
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
