#include "pipeline/subdivision_stage.h"

#include "base/parallel.h"
#include "base/text.h"
#include "mesh/normals.h"
#include "model/counts.h"
#include "model/solid.h"
#include "subdivide/relief/displacement.h"

#include <fmt/format.h>

namespace tessera::inline pipeline {
namespace {

/// Nothing if the shape has changed, or was not meant to.
std::optional<Diagnostic> adviseOnShape(const Plan& plan, const Work& work, bool changesShape)
{
    const auto advise = [](const char* cause, const char* advice, OptionId option) {
        return Diagnostic(DiagnosticCode::ShapeUnchanged, cause).withAdvice(advice, {option});
    };
    const SubdivideOptions& options = plan.subdivision;
    const RefineReport& report = work.report;
    const std::uint64_t before = countMeshes(plan.input).triangles;
    const bool addedAny = countMeshes(work.model()).triangles > before;
    const bool foundNoError =
        report.error && report.error->stop == ErrorReport::Stop::NoErrorLeft && report.error->maxError == 0;
    const bool isLinear = options.scheme == Scheme::Linear;
    constexpr const char* roundIt = "Set {} to curved or loop to round it out.";
    if (isLinear && !addedAny && !options.displacement && report.keptJointsWhole)
        return advise("The linear scheme changes no shape, and edges between bones stay whole.", roundIt,
                      OptionId::Scheme);
    if (changesShape || report.occlusionError || before == 0 || !(addedAny || foundNoError) || (isLinear && addedAny))
        return std::nullopt;
    if (isLinear)
        return advise("The linear scheme changes no shape, and no joint bends.", roundIt, OptionId::Scheme);
    if (options.strength == 0)
        return advise("A strength of 0 changes no shape.", "Raise {}.", OptionId::Strength);
    if (options.creaseAngle)
        return advise("The scheme changes no shape, as every edge is hard or flat.", "Raise {} to round more of them.",
                      OptionId::CreaseAngle);
    if (options.scheme == Scheme::Curved)
        return advise("The curved scheme changes no shape, as the model is flat-shaded or made of planes.",
                      "Give {}, such as 60, to round the folds below it.", OptionId::CreaseAngle);
    return Diagnostic(DiagnosticCode::ShapeUnchanged,
                      "The scheme changes no shape, as the model is flat and its borders are held.");
}

/// Adds a warning for each reason that the relief is unlikely to be what was meant. `options` have a displacement.
void warnOfRelief(const Model& input, const SubdivideOptions& options, RefineReport& report, const JobControl& job)
{
    const Displacement& displacement = *options.displacement;
    const Solid solid = sumSolid(input, glm::dmat4(1), job).solid();
    if (solid.isClosed && solid.volume < 0) {
        report.warnings.push_back(
            Diagnostic(DiagnosticCode::Relief,
                       "The model is inside out, so the relief may go inwards. Convert it first, at level 0.")
                .withAdvice("{} turns it.", {OptionId::FlipWinding}));
    } else if (displacement.keepsBase && !report.keptBase) {
        const bool isRounded = options.scheme != Scheme::Linear && !options.creaseAngle;
        const Diagnostic noBase(
            DiagnosticCode::Relief,
            "The surface has no flat base at its lowest point, so the relief is only kept from going below that.");
        report.warnings.push_back(isRounded ? noBase.withAdvice("If the scheme has rounded one, give {}, such as 30.",
                                                                {OptionId::CreaseAngle})
                                            : noBase);
    }
    if (!displacement.map.pixels)
        return;
    const glm::dvec2 range = rangeOf(displacement.map);
    const double furthest = std::max(std::abs(range.x - displacement.mid), std::abs(range.y - displacement.mid));
    if (furthest == 0)
        report.warnings.emplace_back(DiagnosticCode::Relief,
                                     fmt::format("The height map is {:.4g} all over, so nothing moves.", range.x));
    else if (const double height = heightOf(displacement, input);
             (!displacement.height && furthest > 2) ||
             (furthest < 0.01 && std::abs(height) * furthest < 1e-4 * glm::length(solid.size)))
        report.warnings.push_back(
            Diagnostic(
                DiagnosticCode::Relief,
                fmt::format("The height map goes from {:.4g} to {:.4g}, and each 1 of it moves the surface by {:.3g}.",
                            range.x, range.y, height))
                .withAdvice("Give {} to suit.", {OptionId::DisplacementHeight}));
}

void warnOfLayout(const ReliefReport& relief, Diagnostics& warnings)
{
    const auto warnOfNoFace = [&](const std::string& what) {
        warnings.push_back(
            Diagnostic(DiagnosticCode::Relief, what + " has found no face, as all are inside, too narrow for its size, "
                                                      "kept flat as the base or not selected.")
                .withAdvice("For narrow ones, give a lower {} or a smaller tile. For those inside, set {} to all.",
                            {OptionId::DisplacementHeight, OptionId::Faces}));
    };
    if (relief.lacksFaces)
        warnOfNoFace("The pattern");
    if (relief.lostStamp > 0)
        warnOfNoFace(fmt::format("Stamp {}", relief.lostStamp));
    if (relief.loweredShare > 0)
        warnings.emplace_back(DiagnosticCode::Relief,
                              fmt::format("The relief is lowered on {:.2g}% of the surface, where it would have passed "
                                          "through itself or left a wall too thin.",
                                          std::clamp(100 * relief.loweredShare, 0.01, 99.0)));
    if (relief.crossedTriangles > 0)
        warnings.push_back(
            Diagnostic(DiagnosticCode::Relief, fmt::format("{} triangles of the relief still pass through others.",
                                                           groupDigits(double(relief.crossedTriangles))))
                .withAdvice("Give a lower {}.", {OptionId::DisplacementHeight}));
}

} // namespace

SubdivisionStage::SubdivisionStage(const Plan& plan, const Model& cleaned, const JobControl& job)
    : m_plan(plan), m_steering(std::make_shared<TargetSteering>(plan)),
      m_subdivider(cleaned, plan.subdivision, job,
                   {m_steering, plan.input.source && plan.input.source->hasFlexes, plan.copies,
                    plan.occlusion.has_value(), [&plan](const MeshGroup::Member& place) {
                        return !hasNormals(&plan.input.shapes[place.shape].primitives[place.primitive].mesh);
                    }})
{
}

void SubdivisionStage::run(std::optional<std::uint64_t> budget, Work& work, const JobControl& job)
{
    const auto measuring = m_plan.options.measuresError ? Subdivider::Measuring::On : Subdivider::Measuring::Off;
    Subdivider::Result result = budget ? m_subdivider.refineTo(budget, job) : m_subdivider.subdivide(measuring, job);
    work.replace(std::move(result.model));
    RefineReport& report = work.report;
    report.error = std::move(result.error);
    report.occlusionError = m_steering->occlusionError();
    report.pairedTriangles = result.pairedTriangles;
    report.keptBase = result.keptBase;
    report.keptJointsWhole = m_steering->keepsJointsWhole();
    if (result.repairedNormals > 0)
        report.warnings.emplace_back(
            DiagnosticCode::InputNotice,
            fmt::format("{} of the model's normals pointed into the surface or far away from it, and {} made anew.",
                        groupDigits(double(result.repairedNormals)), result.repairedNormals == 1 ? "was" : "were"));
    if (const std::optional<Diagnostic> advice = adviseOnShape(m_plan, work, result.changesShape))
        report.warnings.push_back(*advice);
    warnOfLayout(result.relief, report.warnings);
    work.unmoved = std::move(result.relief.unmoved);
    if (m_plan.subdivision.displacement)
        warnOfRelief(m_plan.input, m_plan.subdivision, report, withoutProgress(job));
}

void warnOfErrors(const Plan& plan, Work& work, const JobControl& /*job*/)
{
    RefineReport& report = work.report;
    if (!report.error)
        return;
    constexpr DiagnosticCode code = DiagnosticCode::ErrorNotReached;
    const double reached = report.error->maxError;
    const double wanted = plan.subdivision.maxError.value_or(HUGE_VAL);
    const bool isBlocked = report.error->stop == ErrorReport::Stop::Blocked;
    if (isBlocked && report.keptJointsWhole && reached > wanted)
        report.warnings.emplace_back(
            code, fmt::format("An error of {:.3g} is left, above the {:.3g} asked for, as each vertex may follow one "
                              "bone only, so edges between two bones stay whole.",
                              reached, wanted));
    else if (isBlocked && !report.keptJointsWhole)
        report.warnings.emplace_back(code, fmt::format("An error of {:.3g} is left where nothing can be refined "
                                                       "further, such as beside a part that is left untouched.",
                                                       reached));
    if (report.influences.poseError > reached) {
        const Diagnostic outweighed(
            code,
            fmt::format("The pose error of {:.3g} is larger than the {:.3g} reached, so more triangles will not help.",
                        report.influences.poseError, reached));
        report.warnings.push_back(
            report.subModels.empty() ? outweighed.withAdvice("{} lowers it.", {OptionId::MaxInfluences}) : outweighed);
    }
}

} // namespace tessera::inline pipeline
