#include "base/text.h"
#include "batch.h"
#include "commands.h"
#include "mesh_output.h"
#include "scene/mesh/mesh_export.h"
#include "scene/mesh/mesh_settings.h"
#include "scene_flags.h"

#include <tessera/inspect.h>
#include <tessera/pose.h>

#include <fmt/format.h>

namespace tessera::app {

namespace {

void warnOfIdleFlags(const Arguments& arguments, const ui::MeshSettings& settings, Report& report)
{
    for (const ui::Setting& setting : settings.table()) {
        if (arguments.has(setting.name))
            setting.warnIfIdle(settings, report.warnings);
    }
    // These hold only for a command: the window plays the clip, and never has both an image and a pattern.
    if (arguments.has("clip") && !settings.aoTime)
        report.warnings.emplace_back(DiagnosticCode::NoEffect,
                                     "--clip has no effect without --ao and --ao-time. Every clip is written.");
    if (settings.ao && settings.aoTime &&
        *settings.aoTime > duration(settings.model->model.clips[settings.clipIndex()]) + 1e-3)
        report.warnings.emplace_back(DiagnosticCode::NoEffect,
                                     "--ao-time is past the end of the clip, so its last pose is baked.");
    if (arguments.has("displace") && !settings.displace)
        report.warnings.emplace_back(DiagnosticCode::NoEffect,
                                     "--displace has no effect with --displace-pattern, which takes its place.");
}

/// What ended the refinement, as the field `stopped_by` has it and for people.
std::pair<const char*, const char*> describeStop(ErrorReport::Stop stop)
{
    constexpr std::pair<const char*, const char*> names[] = {
        {"level", ""},
        {"max_error", ": stopped at --max-error"},
        {"budget", ": stopped at --budget"},
        {"no_error_left", ": stopped early, as no error is left"},
        {"blocked", ": stopped, as the worst place cannot be refined"},
        {"engine_limits", ": stopped at the engine's limits"}};
    return names[std::size_t(stop)];
}

nlohmann::ordered_json fieldsOf(const RefineReport& refined)
{
    nlohmann::ordered_json fields = {{"max_influences", refined.influences.maxInfluences},
                                     {"pose_error", refined.influences.poseError}};
    if (refined.error)
        fields["max_error"] = refined.error->maxError;
    if (refined.error && refined.error->stop != ErrorReport::Stop::Done)
        fields["stopped_by"] = describeStop(refined.error->stop).first;
    if (refined.occlusionError)
        fields["ao_error"] = *refined.occlusionError;
    if (refined.occlusionMotionError)
        fields["ao_motion_error"] = *refined.occlusionMotionError;
    // Without triangles that follow the shadows, the only error of the occlusion is that in motion.
    if (refined.occlusionMotionError && !refined.occlusionError)
        fields["ao_error"] = *refined.occlusionMotionError;
    return fields;
}

std::string errorLine(const RefineReport& refined)
{
    const ErrorReport& error = *refined.error;
    if (refined.keptJointsWhole && !refined.occlusionError)
        return fmt::format("{:.3g}, with edges between bones left whole{}", error.maxError,
                           describeStop(error.stop).second);
    if (!refined.occlusionError)
        return fmt::format("{:.3g}{}", error.maxError, describeStop(error.stop).second);
    return fmt::format("{:.3g}, of the occlusion {:.2g}{}", error.maxError, *refined.occlusionError,
                       error.stop == ErrorReport::Stop::MaxError ? ": stopped within the tolerance"
                                                                 : describeStop(error.stop).second);
}

/// The triangles and vertices of a level's files, or of its model if `written` is empty.
std::pair<std::uint64_t, std::uint64_t> sizeOf(std::span<const RefineResult> levels,
                                               std::span<const WriteReport> written, std::size_t level)
{
    if (!written.empty())
        return {written[level].triangles, written[level].vertices};
    const ModelSummary counts = summarize(levels[level].model);
    return {counts.triangles, counts.vertices};
}

void reportChain(std::span<const RefineResult> levels, std::span<const WriteReport> written,
                 std::span<const double> deviations, Report& report)
{
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const auto [triangles, vertices] = sizeOf(levels, written, level);
        nlohmann::ordered_json fields = {{"triangles", triangles}, {"vertices", vertices}};
        fields.update(fieldsOf(levels[level].report));
        fields["deviation"] = deviations[level];
        if (!written.empty())
            fields["file"] = written[level].files[0].string();
        report.fields["lods"].push_back(fields);
        report.lines.push_back(fmt::format("LOD{}: {} triangles, error {}", level, groupDigits(double(triangles)),
                                           errorLine(levels[level].report)));
    }
}

void reportSubModels(const RefineReport& refined, const ui::MeshSettings& settings, Report& report)
{
    for (const SubModelUse& use : refined.subModels) {
        report.fields["sub_models"].push_back({{"name", use.name},
                                               {"triangles", use.triangles},
                                               {"tightest", use.tightest},
                                               {"count", use.count},
                                               {"limit", use.limit}});
        if (settings.refining.fitsLimits)
            report.lines.push_back(fmt::format("{}: {} triangles, {} of {} {}", use.name.empty() ? "In all" : use.name,
                                               groupDigits(double(use.triangles)), groupDigits(double(use.count)),
                                               groupDigits(double(use.limit)), use.tightest));
    }
}

void reportResult(const Arguments& arguments, const ui::MeshSettings& settings, const RefineResult& finest,
                  Report& report)
{
    const RefineReport& refined = finest.report;
    report.fields.update(fieldsOf(refined));
    if (refined.error && settings.budget.size() <= 1)
        report.lines.push_back("Error " + errorLine(refined));
    if (settings.subdivision.scheme == Scheme::CatmullClark)
        report.fields["paired_triangles"] = refined.pairedTriangles;
    if (refined.pairedTriangles > 0)
        report.lines.push_back(
            fmt::format("Paired {} triangles into quads", groupDigits(double(refined.pairedTriangles))));
    if (refined.occlusionMotionError)
        report.lines.push_back(
            fmt::format("Occlusion in motion: root-mean-square error {:.2g}", *refined.occlusionMotionError));
    report.fields["pose_error_clips"] = finest.model.clips.size();
    const std::string poseError =
        finest.model.clips.empty() ? "" : fmt::format(", pose error {:.3g}", refined.influences.poseError);
    if (refined.influences.maxInfluences > 0)
        report.lines.push_back(fmt::format("Most influences {}{}", refined.influences.maxInfluences, poseError));
    reportSubModels(refined, settings, report);
    if (!arguments.has("scheme") && !settings.ao && !settings.followsError() && !settings.displaces() &&
        (settings.adaptive || settings.subdivision.level > 0))
        report.lines.emplace_back("The shape is as it was. --scheme curved or loop rounds it.");
}

std::vector<std::filesystem::path> listInputs(const Arguments& arguments, const BatchContext& batch)
{
    ui::MeshSettings settings;
    ReadOptions options = readOptionsFrom(arguments, settings);
    options.trustedFolders = batch.folders;
    return readModel(os::pathOf(arguments.files()[0]), options, MeshOutput(arguments).job.phase("Reading")).inputs;
}

void subdivideFile(const Arguments& arguments, Report& report, const BatchContext& batch)
{
    ui::MeshSettings settings;
    MeshOutput output(arguments);
    const auto readForConverting = [&](const std::string& path, ReadOptions options, const JobControl& job,
                                       Diagnostics& warnings) {
        options.trustedFolders = batch.folders;
        return ui::readLoadedModel(path, options, ui::LoadedModel::Use::Converting, job, warnings);
    };
    applyArguments(arguments, settings, report, output.job.phase("Reading"), readForConverting);
    if (settings.ao && settings.aoTime && settings.clipIndex() < 0)
        throw OptionError("--ao-time needs a clip, and the model has none. Add an --animation, or leave the time out.");
    warnOfIdleFlags(arguments, settings, report);

    RefineOptions options = settings.refineOptions(limitsFrom(arguments).maxTriangles);
    options.destination = output.path();
    options.writtenScale = arguments.get("scale", 1.0);
    options.measuresError = arguments.get<bool>("measure-error");
    const std::vector<RefineResult> levels = report.timed("compute", [&] {
        return refineLevels(settings.model->model, settings, options, output.job.phase("Building"));
    });
    std::vector<double> deviations;
    for (const RefineResult& level : levels)
        deviations.push_back(report.timed("measure", [&] {
            return measureDeviation(settings.model->model, level.model, options, output.job.phase("Measuring"));
        }));
    std::vector<WriteReport> written;
    if (!output.path().empty()) {
        WriteOptions how = settings.writeOptions(output.writeOptions(report));
        how.keepsExisting = batch.keepsExisting;
        if (batch.isInUse)
            how.isInUse = [&, ofModel = how.isInUse](const std::filesystem::path& file) {
                return ofModel(file) || batch.isInUse(file);
            };
        written =
            report.timed("write", [&] { return writeChain(levels, output.path(), how, output.job.phase("Writing")); });
    }

    const auto [triangles, vertices] = sizeOf(levels, written, 0);
    MeshOutput::reportSize(triangles, vertices, report);
    reportResult(arguments, settings, levels[0], report);
    report.fields["deviation"] = deviations[0];
    if (deviations[0] > 0)
        report.lines.push_back("Deviation from the input " +
                               lengthWithShare(deviations[0], settings.model->longestSide));
    if (const std::optional<double> chosen = levels[0].report.chosenError) {
        report.fields["chosen_error"] = *chosen;
        report.lines.push_back(fmt::format("Chose --max-error {:.3g} to suit the height", *chosen));
    }
    if (levels.size() > 1)
        reportChain(levels, written, deviations, report);
    std::ranges::copy(warningsOfChain(levels, written), std::back_inserter(report.warnings));
    for (const WriteReport& ofLevel : written)
        report.files.insert(report.files.end(), ofLevel.files.begin(), ofLevel.files.end());
    report.countsFiles = !written.empty() && findFormat(output.path())->isScript && levels.size() == 1;
    report.fields["missing_textures"] = settings.model->missingTextures;
    // In the format that it came from, the model finds its textures by name as it did before.
    if (!output.path().empty() && findFormat(output.path()) != findFormat(settings.model->path) &&
        !settings.model->missingTextures.empty())
        report.lines.push_back(
            fmt::format("No texture was found beside the model for {}", listNames(settings.model->missingTextures)));
}

} // namespace

bool runSubdivide(const Words& words, Report& report)
{
    Usage usage{
        .name = "tessera subdivide",
        .synopsis = "FILE... [options] [-o MESH | -o DIR/]",
        .summary = "Tessellates a model, and keeps its skin, morph targets, animations and materials. FILE is " +
                   listAlternatives(fileFormats(FileAccess::Read), &FileFormat::extension) +
                   ". Several files, or folders to search, go to the folder that -o names.",
        .options = MeshOutput::options(),
        .mostFiles = SIZE_MAX,
        .examples = {
            "tessera subdivide hero.glb --scheme curved --budget 20000 --except '*sword*' -o hero_fine.glb",
            "tessera subdivide rock.obj --scheme curved --crease-angle 60 --budget 2000,8000 -o rock.glb",
            "tessera subdivide room.obj --ao --ao-distance 1 --budget 50000 -o room.glb",
            "tessera subdivide hero.glb --level 0 --ao-animate -o hero_shaded.glb",
            "tessera subdivide cage.obj --scheme catmull-clark --level 2 --smooth-uv -o smooth.obj",
            "tessera subdivide grip.stl --displace knurl.png --displace-mapping cylindrical --keep-base -o grip.3mf",
            "tessera subdivide guard.qc --scheme curved --fit-limits -o hd/",
            "tessera subdivide gun.smd --animation fire.smd --level 0 -o gun.glb",
            "tessera subdivide props/ --scheme curved --format glb -o fine/"}};
    usage.common = {"output", "scheme", "level", "budget", "max-error", "crease-angle", "displace", "ao"};
    usage.options.push_back(batchFormatOption());
    usage.options.push_back(
        {.setting = {.name = "measure-error",
                     .help = "Report the error of a level or a longest edge too, which takes longer than making it",
                     .group = "Output"},
         .negatable = true});
    const ui::MeshSettings defaults;
    std::vector<std::string> flags;
    for (const ui::Setting& setting : defaults.table()) {
        const auto isIt = [&](const Option& option) { return option.setting.name == setting.name; };
        if (setting.affectsResult == true && &setting != defaults.table().model() &&
            std::ranges::none_of(usage.options, isIt))
            flags.push_back(setting.name);
    }
    addSettingOptions(usage, defaults, flags);
    const auto arguments = parseCommand(usage, words);
    if (!arguments)
        return false;
    if (arguments->files().empty())
        throw OptionError("tessera subdivide needs a model. Usage: tessera subdivide FILE [options] [-o MESH]");
    if (isBatch(*arguments))
        runBatch(*arguments, report, subdivideFile, listInputs);
    else
        subdivideFile(*arguments, report, {});
    return true;
}

} // namespace tessera::app
