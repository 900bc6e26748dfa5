// A job is a list of stages: those that clean the input, the one that subdivides, and those that finish the result.

#include <tessera/pipeline.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "measure/deviation.h"
#include "model/counts.h"
#include "model/validation.h"
#include "pipeline/added_normals.h"
#include "pipeline/bodies.h"
#include "pipeline/map_stages.h"
#include "pipeline/relief_choices.h"
#include "pipeline/simplification_stage.h"
#include "pipeline/subdivision_stage.h"
#include "subdivide/forecast.h"
#include "subdivide/seams.h"
#include "subdivide/selection/selected_parts.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tessera {
namespace {

void weldInput(const Plan& plan, Work& work, const JobControl& job)
{
    if (std::optional<Model> welded = weldSeamsOfValid(work.model(), plan.options.weld, job))
        work.replace(std::move(*welded));
}

void setFrameRate(const Plan& plan, Work& work, const JobControl& /*job*/)
{
    if (plan.options.fps && plan.input.source)
        plan.input.source->setFrameRate(work.edit(), *plan.options.fps);
}

void fitToTarget(const Plan& plan, Work& work, const JobControl& job)
{
    plan.target.limitInfluences(work.edit(), work.report, job);
    plan.target.checkLimits(work.model(), work.report);
}

void bakeShadows(const Plan& plan, Work& work, const JobControl& job)
{
    std::ranges::copy(plan.occlusionWarnings, std::back_inserter(work.report.warnings));
    if (!plan.occlusion || !plan.options.bakes)
        return;
    OcclusionOptions options = *plan.occlusion;
    if (work.report.atlas)
        options.texCoordSet = work.report.atlasSet;
    const Occlusion occlusion = traceOcclusion(work.model(), options, job);
    applyOcclusion(work.edit(), occlusion, plan.occlusion->strength);
    work.report.occlusionMotionError = occlusion.motionError;
    std::ranges::copy(occlusion.warnings, std::back_inserter(work.report.warnings));
}

/// These run once, however many levels are made.
std::vector<Stage> cleaningStages()
{
    return {{weldInput}, {addNeededNormals}};
}

/// These make one level from the cleaned input.
std::vector<Stage> stagesOfLevel(const Plan& plan, SubdivisionStage& subdivision, MapStages& maps,
                                 std::optional<std::uint64_t> budget, std::optional<double> simplifyingError)
{
    const bool bakes = plan.occlusion && plan.options.bakes;
    const auto subdivideTo = [&subdivision, budget](const Plan&, Work& work, const JobControl& job) {
        subdivision.run(budget, work, job);
    };
    const auto thinRelief = [simplifyingError](const Plan& own, Work& work, const JobControl& job) {
        if (simplifyingError)
            simplifyRelief(*simplifyingError, own, work, job);
    };
    return {{subdivideTo, bakes && followsError(plan.options) ? 30.0 : 2.5},
            {thinRelief, simplifyingError ? 2.0 : 0},
            {std::bind_front(&MapStages::prepare, &maps)},
            {simplifyModel, plan.options.simplification ? 30.0
                            : plan.options.fitsLimits   ? 1
                                                        : 0},
            {std::bind_front(&MapStages::bake, &maps), plan.occlusionOfMaps   ? 150.0
                                                       : plan.options.mapSize ? 30.0
                                                                              : 0},
            {addTexCoordSet, plan.options.unwraps == true && !plan.options.mapSize ? 5.0 : 0},
            {setFrameRate},
            {fitToTarget, 1},
            {warnOfErrors},

            {warnOfHiddenBodies},
            {bakeShadows, bakes ? 30.0 : 0},
            {removeWorkingData}};
}

void runStages(std::span<const Stage> stages, const Plan& plan, Work& work, const JobControl& job)
{
    double total = 0;
    for (const Stage& stage : stages)
        total += stage.weight;
    double done = 0;
    for (const Stage& stage : stages) {
        stage.run(plan, work,
                  stage.weight > 0 ? subJob(job, done / total, (done + stage.weight) / total) : withoutProgress(job));
        done += stage.weight;
    }
}

/// The options then leave alone the parts that are outside it.
std::optional<SelectedParts> applySelection(const Model& model, RefineOptions& options, const JobControl& job)
{
    SubdivideOptions& surface = options.subdivision;
    if (!SelectedParts::areNeeded(surface))
        return std::nullopt;
    validate(surface);
    validate(model, Validation::Geometry);
    SubdivideOptions ofParts = surface;
    if (options.simplification) {
        ofParts.only = std::exchange(options.simplification->only, {});
        ofParts.except = options.simplification->except;
    }
    SelectedParts parts(model, ofParts, withoutProgress(job));
    surface.only.clear();
    surface.except = parts.except;
    if (options.simplification)
        options.simplification->except = parts.except;
    return parts;
}

/// A result for each budget, in the order given. With no budgets there is one, as the options ask.
std::vector<RefineResult> runJob(const Model& given, const RefineOptions& asked, std::span<const std::uint64_t> budgets,
                                 const JobControl& job)
{
    // From the whole model, so that the error is the same whichever bodies are shown.
    const ReliefChoices choices(given, asked);
    RefineOptions options = choices.options;
    const std::optional<Model> chosen = withChosenBodies(given, options, destinationRow(given, options));
    const std::optional<SelectedParts> selected = applySelection(chosen ? *chosen : given, options, job);
    const Plan plan(selected ? selected->model : chosen ? *chosen : given, options);
    plan.requireRoomInDestination();
    const double total = std::accumulate(budgets.begin(), budgets.end(), 0.0);
    if (budgets.size() > 1 && options.mapSize)
        throw OptionError("Baking keeps the input's triangles, so several budgets would give the same mesh. Give one.");
    if (!budgets.empty()) {
        requireBudget(plan.trianglesCounted(), std::ranges::min(budgets), plan.subdivision.maxTriangles);
        requireTriangles(total, plan.subdivision.maxTriangles, "That chain");
    }

    Work cleaned(plan.input);
    cleaned.report.chosenError = choices.error;
    runStages(cleaningStages(), plan, cleaned, job);
    SubdivisionStage subdivision(plan, cleaned.model(), job);
    const auto makeLevel = [&](std::optional<std::uint64_t> budget, const JobControl& part) {
        Work work(cleaned.model());
        work.report = cleaned.report;
        MapStages maps(cleaned.model());
        runStages(stagesOfLevel(plan, subdivision, maps, budget, choices.simplifyingError), plan, work, part);
        if (selected)
            selected->rejoin(work.edit(), work.report.error ? &*work.report.error : nullptr, withoutProgress(part));
        return RefineResult{std::move(work.edit()), std::move(work.report)};
    };
    std::vector<RefineResult> results(std::max<std::size_t>(budgets.size(), 1));
    if (budgets.empty())
        results[0] = makeLevel(std::nullopt, job);

    std::vector<std::size_t> rising(budgets.size());
    std::iota(rising.begin(), rising.end(), 0);
    std::ranges::stable_sort(rising, {}, [&](std::size_t index) { return budgets[index]; });
    double done = 0;
    for (const std::size_t index : rising) {
        const double start = std::exchange(done, done + double(budgets[index]));
        results[index] = makeLevel(budgets[index], subJob(job, start / (total + 1), done / (total + 1)));
    }
    return results;
}

} // namespace

RefineResult refine(const Model& model, const RefineOptions& options, const JobControl& job)
{
    return std::move(runJob(model, options, {}, job)[0]);
}

std::vector<RefineResult> refineChain(const Model& model, const RefineOptions& options,
                                      std::span<const std::uint64_t> budgets, const JobControl& job)
{
    if (budgets.empty())
        return {};
    RefineOptions finest = options;
    finest.subdivision.budget = std::ranges::max(budgets);
    return runJob(model, finest, budgets, job);
}

double measureDeviation(const Model& input, const Model& result, const RefineOptions& options, const JobControl& job)
{
    validate(input, Validation::Geometry);
    validate(result, Validation::Geometry);
    // Every vertex is then on an old face, and the usual welding is below what can be measured.
    const bool isSkinnedAlike = input.skins.empty() || (countMeshes(input).triangles == countMeshes(result).triangles &&
                                                        mostInfluences(input) == mostInfluences(result));
    if (options.subdivision.scheme == Scheme::Linear && !options.subdivision.displacement && !options.weld &&
        !options.simplification && !options.fitsLimits && isSkinnedAlike)
        return 0;
    if (options.mapSize && !options.simplification && !options.weld && isSkinnedAlike)
        return 0;
    const std::optional<Model> chosen = withChosenBodies(input, options, destinationRow(input, options));
    return deviationOf(chosen ? *chosen : input, result, followsError(options) ? Search::Whole : Search::Sampled, job);
}

RefineForecast forecastRefinement(const Model& model, const RefineOptions& options)
{
    const RefineOptions resolved = ReliefChoices(model, options).options;
    const Plan plan(model, resolved);
    SubdivideOptions subdivision = plan.subdivision;
    if (options.fitsLimits && !subdivision.budget && !options.simplification)
        subdivision.budget = plan.target.expectedFit();
    if (options.mapSize && !options.simplification)
        subdivision = {.level = 0};
    Forecast size = forecastInDetail(model, subdivision).size;
    if (const std::optional<SimplifyOptions>& simplification = options.simplification;
        simplification && size.triangles > 0) {
        const double share = simplification->budget
                                 ? std::min(1.0, double(*simplification->budget) / size.triangles)
                                 : std::min(1.0, simplification->share.value_or(simplification->maxError ? 1 : 0.5));
        size = {size.triangles * share, size.vertices * share, size.bytes * share};
    }
    return {size, plan.target.expectPassed(size)};
}

} // namespace tessera
