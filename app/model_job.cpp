#include "model_job.h"

#include "base/limits.h"
#include "base/text.h"
#include "batch.h"
#include "chain_job.h"
#include "mesh_output.h"
#include "model_settings.h"
#include "scene/mesh/mesh_export.h"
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
    if (!refined.simplification && !refined.bake && !refined.atlas && !arguments.has("scheme") &&
        settings.subdivision.scheme == Scheme::Linear && !settings.ao && !settings.followsError() &&
        !settings.displaces() && (settings.adaptive || settings.subdivision.level > 0))
        report.lines.emplace_back("The shape is as it was. --scheme curved or loop rounds it.");
}

void reportDeviation(double deviation, double size, Report& report)
{
    report.fields["deviation"] = deviation;
    if (deviation > 0)
        report.lines.push_back("Deviation from the input " + lengthWithShare(deviation, size));
}

void reportSimplification(const SimplifyReport& simplified, double size, Report& report)
{
    const Distance error = simplified.error.value_or(Distance());
    report.fields["max_error"] = error.max;
    report.fields["rms_error"] = error.rms;
    report.fields["stopped_by"] = describeStop(simplified.stop).first;
    report.lines.push_back(
        fmt::format("Error {}, root mean square {:.3g}{}", lengthWithShare(error.max, size), error.rms,
                    simplified.stop == ErrorReport::Stop::Blocked ? "" : describeStop(simplified.stop).second));
}

void reportMaps(const RefineReport& refined, Report& report)
{
    if (const std::optional<AtlasReport>& atlas = refined.atlas) {
        report.fields["charts"] = atlas->charts;
        report.fields["atlas_used"] = atlas->usedShare;
        report.lines.push_back(fmt::format(
            "Unwrapped into {} chart{}, which use{} {:.0f}% of the atlas{}", groupDigits(double(atlas->charts)),
            atlas->charts == 1 ? "" : "s", atlas->charts == 1 ? "s" : "", 100 * atlas->usedShare,
            refined.atlasSet > 0 ? fmt::format(", as TEXCOORD_{}", refined.atlasSet) : ""));
    }
    if (const std::optional<BakeReport>& bake = refined.bake) {
        report.fields["unwrapped"] = bake->atlas.has_value();
        report.fields["maps"] = bake->maps;
        report.fields["texels_missed"] = bake->missedShare;
        report.lines.push_back(
            bake->maps.empty() ? "No map is written, as none would carry anything"
                               : fmt::format("Baked {}{}; {:.2f}% of the texels found no place", listNames(bake->maps),
                                             bake->atlas ? "" : " by the model's own UVs", 100 * bake->missedShare));
    }
}

void reportMissingTextures(const ui::LoadedModel& input, const std::filesystem::path& output, Report& report)
{
    report.fields["missing_textures"] = input.missingTextures;
    // In the format that it came from, the model finds its textures by name as it did before.
    if (!output.empty() && findFormat(output) != findFormat(input.path) && !input.missingTextures.empty())
        report.lines.push_back(
            fmt::format("No texture was found beside the model for {}", listNames(input.missingTextures)));
}

std::vector<std::filesystem::path> listInputs(const Arguments& arguments, const BatchContext& batch)
{
    ui::MeshSettings settings;
    ReadOptions options = readOptionsFrom(arguments, settings);
    options.trustedFolders = batch.folders;
    return readModel(os::pathOf(arguments.files()[0]), options, MeshOutput(arguments).job.phase("Reading")).inputs;
}

void runOnModel(const Arguments& arguments, Report& report, const BatchContext& batch, ModelJob kind)
{
    MeshOutput output(arguments);
    ModelSettings read = readModelSettings(arguments, batch, kind, output.job.phase("Reading"), report);
    ui::MeshSettings& settings = read.settings;
    if (kind == ModelJob::Bake && !settings.fineModel)
        throw OptionError("tessera bake needs a fine model to bake from. Usage: tessera bake FILE --from FINE -o MESH");
    if (arguments.has("unwrap") && arguments.get<bool>("unwrap") && arguments.get<bool>("keep-uv"))
        throw OptionError("--unwrap cannot be combined with --keep-uv.");
    settings.keepsTexCoords |= arguments.has("unwrap") && !settings.unwraps;
    // A saved budget does what it did in the window.
    if (kind == ModelJob::Subdivide && settings.simplifies() && (!read.isSaved || arguments.has("budget")))
        requireBudget(settings.model->summary.triangles, std::uint64_t(settings.budget[0]),
                      limitsFrom(arguments).maxTriangles);
    if (settings.ao && settings.aoTime && settings.clipIndex() < 0)
        throw OptionError("--ao-time needs a clip, and the model has none. Add an --animation, or leave the time out.");
    warnOfIdleFlags(kind == ModelJob::Lod ? arguments.without("fast").without("lock-borders").without("crease-angle")
                                          : arguments,
                    settings, report);

    RefineOptions options = settings.refineOptions(limitsFrom(arguments).maxTriangles);
    options.destination = output.path();
    options.writtenScale = arguments.get("scale", 1.0);
    const auto write = [&](std::span<const RefineResult> results) {
        if (output.path().empty())
            return std::vector<WriteReport>();
        WriteOptions how = settings.writeOptions(output.writeOptions(report));
        how.keepsExisting = batch.keepsExisting;
        if (batch.isInUse)
            how.isInUse = [&, ofModel = how.isInUse](const std::filesystem::path& file) {
                return ofModel(file) || batch.isInUse(file);
            };
        std::vector<WriteReport> written =
            report.timed("write", [&] { return writeChain(results, output.path(), how, output.job.phase("Writing")); });
        for (const WriteReport& ofLevel : written)
            report.files.insert(report.files.end(), ofLevel.files.begin(), ofLevel.files.end());
        return written;
    };
    if (kind == ModelJob::Lod) {
        const std::optional<LodLayout> layout = layoutFrom(arguments, output.path());
        const LodChain chain = report.timed("compute", [&] {
            return makeLodChain(settings.model->model, chainOptionsFrom(arguments, read, options),
                                output.job.phase("Building"));
        });
        const std::vector<WriteReport> written =
            layout ? write(std::array{RefineResult{combineLevels(chain, *layout), chain.levels[0].report}})
                   : write(chain.levels);
        reportLodChain(chain, written, settings.model->longestSide, report);
        reportMaps(chain.levels[0].report, report);
        reportMissingTextures(*settings.model, output.path(), report);
        std::ranges::copy(warningsOfChain(chain.levels, layout ? std::span<const WriteReport>() : written),
                          std::back_inserter(report.warnings));
        if (layout && !written.empty())
            std::ranges::copy(written[0].warnings, std::back_inserter(report.warnings));
        return;
    }
    options.measuresError = arguments.get<bool>("measure-error");
    // The output's format may count a mesh once for each copy, which the model's own count does not.
    if (options.simplification && arguments.has("budget") &&
        std::holds_alternative<std::string>(arguments.all("budget").back())) {
        options.simplification->share = settings.budget[0] / std::max(1.0, double(settings.model->summary.triangles));
        options.simplification->budget.reset();
    }

    const std::vector<RefineResult> levels = report.timed("compute", [&] {
        return refineLevels(settings.model->model, settings, options, output.job.phase("Building"));
    });
    // A simplification's error is from the input already.
    std::vector<double> deviations;
    deviations.reserve(levels.size());
    for (const RefineResult& level : std::span(levels).first(options.simplification ? 0 : levels.size()))
        deviations.push_back(report.timed("measure", [&] {
            return measureDeviation(settings.model->model, level.model, options, output.job.phase("Measuring"));
        }));
    const std::vector<WriteReport> written = write(levels);

    const auto [triangles, vertices] = sizeOf(levels, written, 0);
    MeshOutput::reportSize(triangles, vertices, report);
    reportResult(arguments, settings, levels[0], report);
    if (const std::optional<SimplifyReport>& simplified = levels[0].report.simplification)
        reportSimplification(*simplified, settings.model->longestSide, report);
    if (!options.simplification)
        reportDeviation(deviations[0], settings.model->longestSide, report);
    reportMaps(levels[0].report, report);
    if (const std::optional<double> chosen = levels[0].report.chosenError) {
        report.fields["chosen_error"] = *chosen;
        report.lines.push_back(fmt::format("Chose --max-error {:.3g} to suit the height", *chosen));
    }
    if (levels.size() > 1)
        reportChain(levels, written, deviations, report);
    std::ranges::copy(warningsOfChain(levels, written), std::back_inserter(report.warnings));
    report.countsFiles = !written.empty() && findFormat(output.path())->isScript && levels.size() == 1;
    reportMissingTextures(*settings.model, output.path(), report);
}

} // namespace

std::vector<std::string> flagsOfGroups(const std::vector<std::string>& groups, const std::vector<std::string>& leftOut)
{
    std::vector<std::string> flags = {"animation", "clip", "fps"};
    for (const ui::Setting& setting : ui::MeshSettings().table()) {
        if (std::ranges::count(groups, setting.group) > 0 && setting.affectsResult == true &&
            setting.name != "ao-error" && std::ranges::count(leftOut, setting.name) == 0)
            flags.push_back(setting.name);
    }
    return flags;
}

void runOnModels(const Usage& usage, const Arguments& arguments, Report& report, ModelJob job)
{
    if (arguments.files().empty())
        throw OptionError(fmt::format("{0} needs a model. Usage: {0} FILE [options] [-o MESH]", usage.name));
    const auto runOne = [&](const Arguments& own, Report& ofFile, const BatchContext& batch) {
        runOnModel(own, ofFile, batch, job);
    };
    if (isBatch(arguments))
        runBatch(arguments, report, runOne, listInputs);
    else
        runOne(arguments, report, {});
}

} // namespace tessera::app
