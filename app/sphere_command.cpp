#include "base/files.h"
#include "base/text.h"
#include "commands.h"
#include "mesh_output.h"
#include "scene/sphere/parts_list.h"
#include "scene/sphere/sphere_model.h"
#include "scene/sphere/sphere_settings.h"
#include "scene_flags.h"

#include <fmt/format.h>

namespace tessera::app {
namespace {

Option partsOption()
{
    return {{.name = "parts",
             .help = "Write a parts list: the types of strut, or a dual's cells with their neighbours",
             .placeholder = "FILE.csv",
             .group = "Output",
             .kind = ui::SettingKind::Text}};
}

void reportParts(const SphereParts& parts, double radius, Report& report)
{
    report.fields.update({{"hubs", parts.vertices},
                          {"struts", parts.edges},
                          {"strut_types", parts.struts.size()},
                          {"faces", parts.faces}});
    report.lines.push_back(fmt::format("{} hubs, {} faces, {} struts of {} type{}", groupDigits(double(parts.vertices)),
                                       groupDigits(double(parts.faces)), groupDigits(double(parts.edges)),
                                       groupDigits(double(parts.struts.size())), parts.struts.size() == 1 ? "" : "s"));
    if (const std::optional<DomeBase>& base = parts.base) {
        report.fields["dome"] = {
            {"fraction", base->depth}, {"flat", base->unevenness == 0}, {"unevenness", base->unevenness * 2 * radius}};
        report.lines.push_back(fmt::format("The dome is {:.3f} of the sphere's height, and its base is {}", base->depth,
                                           ui::describeBase(*base, radius)));
    }
}

} // namespace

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
        .examples = {
            "tessera sphere --base icosahedron --method great-circle --max-error 0.001 -o ball.stl",
            "tessera sphere --level 5 --texture earth.jpg -o earth.glb",
            "tessera sphere --level 5 --texture logo.png --mapping decal --decal-at 30,0 --color \"#ffffff\" -o "
            "ball.obj",
            "tessera sphere --base icosahedron --method one-pass --frequency 3 --dome 0.625 --parts struts.csv"}};
    usage.common = {"output", "base", "method", "level", "max-error", "radius", "texture"};
    usage.options.push_back(partsOption());
    addSettingOptions(usage, settings,
                      {"base", "method", "level", "frequency", "max-error", "radius", "fit", "skew", "dual", "dome",
                       "color", "shininess", "texture", "mapping", "decal-at", "decal-angle"});
    const auto arguments = parseCommand(usage, words, report);
    if (!arguments)
        return false;
    MeshOutput output(*arguments);
    const auto partsPath = arguments->get<std::string>("parts");
    if (arguments->has("parts") && lowerExtension(partsPath) != ".csv")
        throw OptionError("--parts writes a CSV file. Name it as in '--parts struts.csv'.");
    if (arguments->has("parts"))
        requireWritable(partsPath);
    applyArguments(*arguments, settings, report, output.job.phase("Reading"));
    if (settings.mapping != SphereMapping::Decal && (arguments->has("decal-at") || arguments->has("decal-angle")))
        report.warnings.emplace_back(DiagnosticCode::NoEffect,
                                     "--decal-at and --decal-angle have no effect without --mapping decal.");
    if (settings.mapping == SphereMapping::None && settings.texture)
        report.warnings.emplace_back(DiagnosticCode::NoEffect, "--texture has no effect with --mapping none.");

    ui::SphereFinish finish{.shininess = settings.shininess, .texture = settings.texture};
    if (settings.texture || arguments->has("color") || arguments->has("shininess"))
        finish.color = settings.color;
    const ui::JobContext limits = limitsFrom(*arguments);
    SphereOptions options;
    Model model = report.timed("compute", [&] {
        options = settings.request(limits.maxTriangles).resolve(output.job.phase("Measuring"));
        if (!output.destination().empty())
            options = ui::optionsForFile(options, output.destination());
        return ui::makeSphereModel(options, finish, output.job.phase("Building"));
    });
    const SphereQuality quality = measureSphere(options, output.job.phase("Measuring"));
    report.fields.update({{"frequency", options.frequency},
                          {"max_error", quality.maxError},
                          {"area_ratio", quality.areaRatio},
                          {"edge_ratio", quality.edgeRatio}});
    report.lines.push_back(fmt::format("Frequency {}, largest error {:.4g}, area ratio {:.3f}, edge ratio {:.3f}",
                                       options.frequency, quality.maxError, quality.areaRatio, quality.edgeRatio));
    std::ranges::copy(ui::warnOfCutPolygons(options), std::back_inserter(report.warnings));
    output.finish(std::move(model), report);
    if (!arguments->has("parts") && !options.dual && options.dome == 1)
        return true;
    options.radius *= arguments->get("scale", 1.0);
    const SphereParts parts = listSphereParts(options, output.job.phase("Listing the parts"));
    reportParts(parts, options.radius, report);
    if (arguments->has("parts")) {
        // The cells lie as the mesh does.
        WriteOptions how = output.writeOptions(report);
        if (!how.up && !output.path().empty() && findFormat(output.path())->isForPrinting)
            how.up = UpAxis::Z;
        ui::writePartsList(parts, options.radius, partsPath, how, output.job.phase("Writing"));
        report.files.push_back(partsPath);
    }
    return true;
}

} // namespace tessera::app
