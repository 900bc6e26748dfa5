#include "command.h"
#include "mesh_output.h"
#include "scene/planet/planet_model.h"
#include "scene_flags.h"

#include <tessera/error.h>

#include <fmt/format.h>

namespace tessera::app {

bool runPlanet(const Words& words, Report& report)
{
    ui::PlanetSettings settings;
    Usage usage{.name = "tessera planet",
                .synopsis = "[options] [-o MESH]",
                .summary = "Builds a planet as one closed mesh with normals and vertex colours, in metres. It is "
                           "uniform and centred on the origin, or with --camera "
                           "refined around that place in all directions, with the origin on the ground beneath it, +Y "
                           "up and -Z north.",
                .options = MeshOutput::options(),
                .examples = {"tessera planet --preset toy --resolution 128 -o toy.glb",
                             "tessera planet --camera 46.5,8,2 --pixel-error 4 -o ground.glb",
                             "tessera planet --preset moon --heightmap heights.png --texture colours.jpg -o moon.ply"}};
    usage.options.push_back(sizeOption("With --camera: the picture whose pixels the error is measured in"));
    addSettingOptions(usage, settings,
                      {"preset", "seed", "radius", "relief", "sea-level", "roughness", "erosion", "heightmap",
                       "pixel-error", "resolution", "texture", "fov", "camera", "heading", "pitch"});
    for (Option& option : usage.options) {
        if (option.setting.name == "resolution" || option.setting.name == "camera")
            option.setting.exclusiveGroup = "detail";
        if (option.setting.name == "camera")
            option.defaultText = "none";
    }
    const auto arguments = parseCommand(usage, words);
    if (!arguments)
        return false;
    MeshOutput output(*arguments);
    settings.adaptive = arguments->has("camera");
    applyArguments(*arguments, settings, report);
    if (!settings.adaptive && (arguments->has("pixel-error") || arguments->has("size") || arguments->has("fov")))
        report.warnings.emplace_back("--pixel-error, --size and --fov have no effect without --camera.");
    if (arguments->has("heading") || arguments->has("pitch"))
        report.warnings.emplace_back(
            "--heading and --pitch do not change the mesh, which is refined in all directions.");

    const auto request = ui::planetRequest(settings, sizeFrom(*arguments).y, limitsFrom(*arguments).maxTriangles);
    request.requireRoomIn(output.path());
    PlanetMesh planet = report.timed("compute", [&] { return request.build(output.job.phase("Building")); });
    report.fields["origin"] = {planet.origin.x, planet.origin.y, planet.origin.z};
    report.fields["rotation"] = {planet.rotation.x, planet.rotation.y, planet.rotation.z, planet.rotation.w};
    report.fields["depth"] = planet.depth;
    report.lines.push_back(fmt::format("Depth {}, origin at {:.3f}, {:.3f}, {:.3f}", planet.depth, planet.origin.x,
                                       planet.origin.y, planet.origin.z));
    output.finish(ui::planetModel(std::move(planet.mesh)), report);
    return true;
}

} // namespace tessera::app
