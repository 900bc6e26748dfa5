#include "document/scene_context.h"
#include "mesh_output.h"
#include "scene/sphere/sphere_model.h"
#include "scene/sphere/sphere_settings.h"
#include "scene_flags.h"

#include <fmt/format.h>

namespace tessera::app {

bool runSphere(const Words& words, Report& report)
{
    ui::SphereSettings settings;
    settings.mapping = SphereMapping::None;
    Usage usage{
        .name = "tessera sphere",
        .synopsis = "[options] [-o MESH]",
        .summary = "Builds a sphere, measures it and writes it. It has texture coordinates if it is given a texture or "
                   "a mapping, and a material if it is given a texture, a colour or a shininess.",
        .options = MeshOutput::options(),
        .examples = {"tessera sphere --base icosahedron --method great-circle --max-error 0.001 -o ball.stl",
                     "tessera sphere --level 5 --texture earth.jpg -o earth.glb",
                     "tessera sphere --level 5 --texture logo.png --decal-at 30,0 --color '#ffffff' -o ball.obj"}};
    addSettingOptions(usage, settings,
                      {"base", "method", "level", "frequency", "max-error", "radius", "fit", "color", "shininess",
                       "texture", "mapping", "decal-at", "decal-angle"});
    const auto arguments = parseCommand(usage, words);
    if (!arguments)
        return false;
    MeshOutput output(*arguments);
    applyArguments(*arguments, settings, report);
    if (settings.mapping != SphereMapping::Decal && (arguments->has("decal-at") || arguments->has("decal-angle")))
        report.warnings.emplace_back("--decal-at and --decal-angle have no effect without --mapping decal.");
    if (settings.mapping == SphereMapping::None && settings.texture)
        report.warnings.emplace_back("--texture has no effect with --mapping none.");

    ui::SphereFinish finish{.shininess = settings.shininess, .texture = settings.texture};
    if (settings.texture || arguments->has("color") || arguments->has("shininess"))
        finish.color = settings.color;
    const ui::JobContext limits = limitsFrom(*arguments);
    SphereOptions options;
    const Model model = report.timed("compute", [&] {
        options = settings.request(limits.maxTriangles).resolve(output.job.phase("Measuring"));
        if (!output.path().empty())
            options = ui::optionsForFile(options, output.path());
        return ui::makeSphereModel(options, finish, ui::makeSceneContext(limits), output.job.phase("Building"));
    });
    const SphereQuality quality = measureSphere(options, output.job.phase("Measuring"));
    report.fields.update({{"frequency", options.frequency},
                          {"max_error", quality.maxError},
                          {"area_ratio", quality.areaRatio},
                          {"edge_ratio", quality.edgeRatio}});
    report.lines.push_back(fmt::format("Frequency {}, largest error {:.4g}, area ratio {:.3f}, edge ratio {:.3f}",
                                       options.frequency, quality.maxError, quality.areaRatio, quality.edgeRatio));
    output.finish(model, report);
    return true;
}

} // namespace tessera::app
