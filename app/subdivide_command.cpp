#include "base/text.h"
#include "batch.h"
#include "document/failure.h"
#include "document/model_file.h"
#include "mesh_output.h"
#include "scene/mesh/mesh_settings.h"
#include "scene_flags.h"

#include <tessera/pose.h>

#include <fmt/format.h>

namespace tessera::app {

namespace {

void subdivideFile(const Arguments& arguments, Report& report, const MayReplace& mayReplace)
{
    ui::MeshSettings settings;
    MeshOutput output(arguments);
    applyArguments(arguments, settings, report, {ui::Textures::Skip, output.job.phase("Reading")});
    if (!settings.ao && (arguments.has("ao-rays") || arguments.has("ao-distance") || arguments.has("ao-time")))
        report.warnings.emplace_back("--ao-rays, --ao-distance and --ao-time have no effect without --ao.");
    if (settings.ao && settings.aoTime && settings.clipIndex() < 0)
        throw OptionError("--ao-time needs a clip, and the model has none. Add an --animation, or leave the time out.");

    if (arguments.has("clip") && !settings.aoTime)
        report.warnings.emplace_back("--clip has no effect without --ao and --ao-time. Every clip is written.");
    if (settings.ao && settings.aoTime &&
        *settings.aoTime > duration(settings.model->model.clips[settings.clipIndex()]) + 1e-3)
        report.warnings.emplace_back("--ao-time is past the end of the clip, so its last pose is baked.");

    RefineOptions options = settings.refineOptions(limitsFrom(arguments).maxTriangles);
    options.destination = output.path();
    const RefineResult refined =
        report.timed("compute", [&] { return refine(settings.model->model, options, output.job.phase("Building")); });
    for (const std::string& warning : refined.report.warnings)
        report.warnings.push_back(ui::withFlagNames(warning));
    const InfluenceReport& influences = refined.report.influences;
    report.fields.update({{"max_influences", influences.maxInfluences}, {"pose_error", influences.poseError}});
    if (influences.maxInfluences > 0)
        report.lines.push_back(
            fmt::format("Most influences {}, pose error {:.3g}", influences.maxInfluences, influences.poseError));
    report.fields["missing_textures"] = settings.model->missingTextures;
    // In the format that it came from, the model finds its textures by name as it did before.
    if (!output.path().empty() && findFormat(output.path()) != findFormat(settings.model->path) &&
        !settings.model->missingTextures.empty())
        report.lines.push_back(
            fmt::format("No texture was found beside the model for {}", listNames(settings.model->missingTextures)));
    output.writeOptions = settings.writeOptions(output.writeOptions);
    output.writeOptions.mayReplace = mayReplace;
    output.finish(refined.model, report);
}

} // namespace

bool runSubdivide(const Words& words, Report& report)
{
    Usage usage{.name = "tessera subdivide",
                .synopsis = "FILE... [options] [-o MESH | -o DIR/]",
                .summary =
                    "Tessellates a model, and keeps its skin, morph targets, animations and materials. FILE is " +
                    listAlternatives(fileFormats(FileAccess::Read), &FileFormat::extension) +
                    ". Several files, or folders to search, go to the folder that -o names.",
                .options = MeshOutput::options(),
                .mostFiles = SIZE_MAX,
                .examples = {"tessera subdivide hero.glb --scheme curved --level 2 -o hero_fine.glb",
                             "tessera subdivide room.obj --max-edge 0.25 --ao -o room.glb",
                             "tessera subdivide gun.smd --animation fire.smd --level 0 -o gun.glb",
                             "tessera subdivide props/ --scheme curved --format glb -o fine/"}};
    usage.options.push_back(batchFormatOption());
    addSettingOptions(usage, ui::MeshSettings(),
                      {"animation", "scheme", "level", "max-edge", "max-influences", "target", "ao", "ao-rays",
                       "ao-distance", "ao-time", "clip", "fps", "input-up", "weld", "texture-path", "confine"});
    const auto arguments = parseCommand(usage, words);
    if (!arguments)
        return false;
    if (arguments->files().empty())
        throw OptionError("tessera subdivide needs a model. Usage: tessera subdivide FILE [options] [-o MESH]");
    if (isBatch(*arguments))
        runBatch(*arguments, report, subdivideFile);
    else
        subdivideFile(*arguments, report, nullptr);
    return true;
}

} // namespace tessera::app
