#include "pipeline/simplification_stage.h"

#include "base/parallel.h"
#include "base/text.h"
#include "model/counts.h"
#include "simplify/simplifier.h"

#include <tessera/inspect.h>

#include <fmt/format.h>

namespace tessera::inline pipeline {
namespace {

/// Vertices and normals do not fall just as triangles do, so the budget is found by trial. Nothing if none fits.
std::optional<Model> simplifyToQuota(const Plan& plan, const Model& model, const Quotas& quotas, std::size_t scope,
                                     const JobControl& job)
{
    const SimplifyOptions asked = plan.options.simplification.value_or(
        SimplifyOptions{.only = plan.subdivision.only, .except = plan.subdivision.except});
    SimplifyOptions options{.isFast = asked.isFast, .locksBorders = asked.locksBorders, .measuresError = false};
    const std::vector<Part> parts = listParts(model);
    const std::vector<bool> isChosen = chooseParts(model, asked.only, asked.except);
    double triangles = 0;
    std::uint64_t untouched = 0;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (isChosen[part] && std::ranges::binary_search(quotas.scopes[scope].shapes, parts[part].shape)) {
            options.only.push_back(parts[part].pattern);
            triangles += double(parts[part].triangles);
        } else {
            untouched += parts[part].triangles;
        }
    }
    constexpr int mostTrials = 5;
    constexpr double fullEnough = 0.95;
    const std::vector<std::uint64_t> once(model.shapes.size(), 1);
    std::optional<Model> fitting;
    double share = quotas.sharesUsed(model)[scope];
    for (int trial = 0; trial < mostTrials && triangles >= 1 && (share > 1 || share < fullEnough); ++trial) {
        // Each trial aims lower, so that the last is likely to fit.
        triangles *= (0.99 - 0.015 * trial) / share;
        options.budget = untouched + 1 + std::uint64_t(triangles);
        Model result =
            simplifyValid(model, options, once, subJob(job, double(trial) / mostTrials, double(trial + 1) / mostTrials))
                .model;
        share = quotas.sharesUsed(result)[scope];
        if (share <= 1)
            fitting = std::move(result);
    }
    return fitting;
}

/// Nothing if the model fits as it is, or cannot be made to.
std::optional<Model> simplifyToLimits(const Plan& plan, const Model& model, const JobControl& job)
{
    const std::optional<Quotas> quotas = plan.target.quotas();
    if (!quotas)
        return std::nullopt;
    // The quotas have a margin, within which a model may stay.
    RefineReport asItIs;
    plan.target.checkLimits(model, asItIs);
    std::optional<Model> result;
    const auto scopes = double(quotas->scopes.size());
    for (std::size_t scope = 0; scope < quotas->scopes.size() && !asItIs.passedLimits.empty(); ++scope) {
        const JobControl part = subJob(job, double(scope) / scopes, double(scope + 1) / scopes);
        if (quotas->sharesUsed(result ? *result : model)[scope] <= 1)
            continue;
        if (std::optional<Model> fitting = simplifyToQuota(plan, result ? *result : model, *quotas, scope, part))
            result = std::move(fitting);
    }
    return result;
}

} // namespace

void simplifyModel(const Plan& plan, Work& work, const JobControl& job)
{
    const double half = !plan.options.simplification ? 0 : plan.options.fitsLimits ? 0.5 : 1;
    std::optional<Simplification> result;
    if (std::optional<SimplifyOptions> options = plan.options.simplification) {
        if (work.chosenParts) {
            options->only = *work.chosenParts;
            options->except.clear();
        }
        result = simplifyValid(work.model(), *options, plan.copies, subJob(job, 0, half));
    }
    if (std::optional<Model> fitting =
            simplifyToLimits(plan, result ? result->model : work.model(), subJob(job, half, 1))) {
        if (!result) {
            work.report.warnings.emplace_back(
                DiagnosticCode::EngineLimit,
                fmt::format(
                    "The model was over the engine's limits, so {} triangles were removed.",
                    groupDigits(double(countMeshes(work.model()).triangles - countMeshes(*fitting).triangles))));
            // That was of other triangles.
            work.report.error.reset();
            work.report.keptJointsWhole = false;
        }
        const Distance error = compare(work.model(), *fitting, withoutProgress(job), addressableTriangles).posed;
        result = {std::move(*fitting), {error, ErrorReport::Stop::EngineLimits}};
    }
    if (!result)
        return;
    work.replace(std::move(result->model));
    work.report.simplification = result->report;
    if (result->report.stop == ErrorReport::Stop::Blocked)
        work.report.warnings.emplace_back(
            DiagnosticCode::ErrorNotReached,
            "The goal is not reached, as no more triangles can go without opening a border, changing a solid's "
            "topology, leaving a part empty or passing the error.");
}

} // namespace tessera::inline pipeline
