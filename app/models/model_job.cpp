#include "models/model_job.h"

#include "base/files.h"
#include "base/limits.h"
#include "caller.h"
#include "mesh_output.h"
#include "models/batch.h"
#include "models/contact_sheet.h"
#include "models/model_report.h"
#include "models/model_settings.h"
#include "scene/mesh/mesh_export.h"
#include "scene/scene_file.h"
#include "scene_flags.h"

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

std::vector<std::filesystem::path> listInputs(const Arguments& arguments, const BatchContext& batch)
{
    ui::MeshSettings settings;
    ReadOptions options = readOptionsFrom(arguments, settings);
    options.trustedFolders = batch.folders;
    return readModel(os::pathOf(arguments.files()[0]), options, MeshOutput(arguments).job.phase("Reading")).inputs;
}

void requireSense(const Arguments& arguments, const ModelSettings& read, ModelJob kind)
{
    const ui::MeshSettings& settings = read.settings;
    if (kind == ModelJob::Bake && !settings.fineModel)
        throw OptionError("tessera bake needs a fine model to bake from. Usage: tessera bake FILE --from FINE -o MESH");
    if (arguments.get<bool>("unwrap") && arguments.get<bool>("keep-uv"))
        throw OptionError("--unwrap cannot be combined with --keep-uv.");
    if (arguments.has("levels") && arguments.has("budget") && settings.budget.size() > 1)
        throw OptionError("--levels cannot be combined with several budgets, which give the levels themselves.");
    // A saved budget does what it did in the window.
    if (kind == ModelJob::Subdivide && settings.simplifies() && (!read.isSaved || arguments.has("budget")))
        requireBudget(settings.model->summary.triangles, std::uint64_t(settings.budget[0]),
                      limitsFrom(arguments).maxTriangles);
    if (settings.ao && settings.aoTime && settings.clipIndex() < 0)
        throw OptionError("--ao-time needs a clip, and the model has none. Add an --animation, or leave the time out.");
}

/// Whether so little memory goes into it that one can be made on each core.
bool isLight(const ui::MeshSettings& settings, const RefineOptions& options)
{
    constexpr double mostTriangles = 500'000;
    constexpr int largestImage = 1024;
    if (options.mapSize > largestImage || (options.occlusion && options.occlusion->textureSize > largestImage))
        return false;
    if (!settings.addsTriangles())
        return double(settings.model->summary.triangles) <= mostTriangles;
    // What an error takes is not known beforehand.
    if (followsError(options))
        return options.subdivision.budget.value_or(addressableTriangles) <= std::uint64_t(mostTriangles) ||
               (!options.subdivision.displacement &&
                options.subdivision.maxError >= 1e-4 * settings.model->longestSide);
    return forecastRefinement(settings.model->model, options).size.triangles <= mostTriangles;
}

SheetEntry sheetEntryOf(const ModelOutcome& outcome, const ui::LoadedModel& input, const WriteOptions& how)
{
    SheetEntry entry{
        input.path, input.options, input.summary.triangles, input.longestSide, {}, how.up ? how.up : input.options.up};
    for (std::size_t level = 0; level < outcome.made->levels.size(); ++level)
        entry.levels.push_back({outcome.written[std::min(level, outcome.written.size() - 1)].files[0],
                                outcome.trianglesAndVertices(level).first, outcome.distanceOf(level)});
    if (os::fileId(input.path) == os::fileId(entry.levels[0].file))
        entry.model = std::make_shared<const Model>(input.model);
    // A script's $lod blocks are not read.
    for (std::size_t level = 1; findFormat(entry.levels[0].file)->isScript && level < entry.levels.size(); ++level)
        entry.levels[level].model = std::make_shared<const Model>(outcome.made->levels[level].model);
    return entry;
}

ModelOutcome makeOutcome(const ui::MeshSettings& settings, const RefineOptions& options,
                         const std::function<JobControl(const std::string&)>& phase, Report& report)
{
    const Model& input = settings.model->model;
    ModelOutcome outcome{std::make_shared<const LodChain>(
        report.timed("compute", [&] { return makeLevels(input, settings, options, phase("Building")); }))};
    // The others have been measured already.
    if (options.simplification || settings.makesChain)
        return outcome;
    for (const RefineResult& level : outcome.made->levels)
        outcome.deviations.push_back(
            report.timed("measure", [&] { return measureDeviation(input, level.model, options, phase("Measuring")); }));
    return outcome;
}

void runOnModel(const Arguments& arguments, Report& report, const BatchContext& batch, ModelJob kind,
                std::vector<SheetEntry>& done)
{
    MeshOutput output(arguments);
    const auto phase = [&](const std::string& name) { return batch.share(output.job.phase(name)); };
    ModelSettings read = readModelSettings(arguments, batch, kind, phase("Reading"), report);
    requireSense(arguments, read, kind);
    ui::MeshSettings& settings = read.settings;
    settings.keepsTexCoords |= arguments.has("unwrap") && !settings.unwraps;
    warnOfIdleFlags(arguments, settings, report);

    RefineOptions options = settings.refineOptions(limitsFrom(arguments).maxTriangles);
    options.destination = output.destination();
    options.writtenScale = arguments.get("scale", 1.0);
    options.measuresError = arguments.get<bool>("measure-error");
    if (batch.isInUse && !isLight(settings, options))
        batch.awaitTurn();
    Caller* const caller = arguments.caller;
    ModelOutcome outcome =
        caller && caller->outcome.made ? caller->outcome : makeOutcome(settings, options, phase, report);
    if (caller)
        caller->outcome = outcome;

    batch.awaitTurn();
    if (!output.path().empty()) {
        WriteOptions how = output.writeOptions(report);
        how.keepsExisting = batch.keepsExisting;
        if (batch.isInUse)
            how.isInUse = [&, ofModel = how.isInUse](const std::filesystem::path& file) {
                return ofModel(file) || batch.isInUse(file);
            };
        outcome.written = report.timed(
            "write", [&] { return writeLevels(*outcome.made, settings, output.path(), how, phase("Writing")); });
        if (arguments.has("contact-sheet"))
            done.push_back(sheetEntryOf(outcome, *settings.model, how));
    }
    reportOutcome(outcome, settings, !arguments.has("scheme"), report);
}

} // namespace

void addModelOptions(Usage& usage, ModelJob job)
{
    if (job != ModelJob::Bake) {
        usage.options.push_back(batchFormatOption());
        usage.options.push_back({{.name = "contact-sheet",
                                  .help = "A PNG that shows each model before and after, with how far it has moved",
                                  .placeholder = "FILE",
                                  .group = "Output",
                                  .kind = ui::SettingKind::Text}});
        usage.options.push_back(recipeOption());
    }
    addSettingOptions(usage, ui::MeshSettings(), ui::flagsOf(job));
}

void runOnModels(const Usage& usage, const Arguments& arguments, Report& report, ModelJob job)
{
    if (arguments.files().empty())
        throw OptionError(fmt::format("{0} needs a model. Usage: {0} FILE [options] [-o MESH]", usage.name));
    const std::filesystem::path sheet = os::pathOf(arguments.get<std::string>("contact-sheet"));
    if (arguments.has("contact-sheet") && (!arguments.has("output") || lowerExtension(sheet) != ".png"))
        throw OptionError("--contact-sheet names a PNG, which shows the files that -o writes. Give both.");
    const SheetWriter writeSheet = sheet.empty() ? nullptr : startContactSheet(arguments, report);
    std::vector<SheetEntry> done;
    const auto runOne = [&](const Arguments& own, Report& ofFile, const BatchContext& batch) {
        runOnModel(own, ofFile, batch, job, done);
    };
    // In a batch, its folder may be the one that is about to be made.
    const auto asFolder = [](const std::filesystem::path& path) {
        return std::filesystem::absolute(path / ".").lexically_normal();
    };
    if (!sheet.empty() && asFolder(sheet.parent_path()) != asFolder(os::pathOf(arguments.get<std::string>("output"))))
        requireWritable(sheet);
    // Or each model would fail for it in turn.
    if (arguments.has("recipe"))
        static_cast<void>(ui::sceneOfFile(arguments.get<std::string>("recipe")));
    if (!arguments.caller && isBatch(arguments))
        runBatch(arguments, report, runOne, listInputs);
    else
        runOne(arguments, report, {});
    if (!done.empty())
        report.timed("draw", [&] { writeSheet(done); });
}

} // namespace tessera::app
