#include <tessera/pipeline.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/losses.h"
#include "formats/source.h"
#include "mesh/normals.h"
#include "model/counts.h"
#include "model/hierarchy.h"
#include "model/missing_normals.h"
#include "model/validation.h"
#include "occlusion/options.h"
#include "pipeline/bodies.h"
#include "pipeline/engine_target.h"
#include "pipeline/relief_warnings.h"
#include "pipeline/shadow_error.h"
#include "subdivide/forecast.h"
#include "subdivide/relief/displacement.h"
#include "subdivide/seams.h"
#include "subdivide/subdivider.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tessera {
namespace {

const FormatRow& usualRow(const Model& model)
{
    return model.source && model.source->format->usualEngine ? *model.source->format : formatTable().front();
}

const FormatRow& destinationRow(const Model& model, const RefineOptions& options)
{
    if (!options.destination.empty())
        return requireRow(options.destination, FileAccess::Write);
    return options.occlusion ? formatTable().front() : usualRow(model);
}

bool hasShadowTolerance(const RefineOptions& options)
{
    return options.occlusion && options.occlusion->maxError;
}

/// With the defaults that depend on the rest. The level means nothing where triangles follow the shadows or
/// fill an engine's limits.
SubdivideOptions subdivisionOf(const RefineOptions& options)
{
    SubdivideOptions subdivision = options.subdivision;
    if (hasShadowTolerance(options) || options.fitsLimits)
        subdivision.level = 0;
    return subdivision;
}

/// For each shape: how often its triangles count against a budget, which is for what the file will hold.
std::vector<std::uint64_t> copiesOf(const Model& model, const RefineOptions& options)
{
    std::vector<std::uint64_t> copies(model.shapes.size(), 0);
    if (!options.destination.empty() && writesEveryInstance(model, destinationRow(model, options))) {
        for (const Placement& placement : shownPlacements(model))
            ++copies[placement.shape];
    }
    std::ranges::replace(copies, 0U, 1U);
    return copies;
}

std::uint64_t trianglesCounted(const Model& model, const RefineOptions& options)
{
    const std::vector<std::uint64_t> copies = copiesOf(model, options);
    std::uint64_t triangles = 0;
    for (std::size_t shape = 0; shape < copies.size(); ++shape) {
        for (const Primitive& primitive : model.shapes[shape].primitives)
            triangles += copies[shape] * primitive.mesh.triangles.size();
    }
    return triangles;
}

/// Whatever can be refused is, before the slow work.
void validate(const Model& model, const RefineOptions& options)
{
    validate(options.subdivision);
    if (options.maxInfluences == 0U)
        throw OptionError("The option maxInfluences must be 1 or more.");
    if (options.occlusion)
        validate(*options.occlusion, model);
    if (hasShadowTolerance(options) && options.subdivision.maxEdge)
        throw OptionError("A longest edge cannot be combined with a tolerance for the occlusion.");
    if (options.fitsLimits && options.subdivision.maxEdge)
        throw OptionError("A longest edge cannot be combined with fitting an engine's limits.");
    if (options.fps)
        requireFrameRate(*options.fps);
    validate(model, Validation::Geometry);
    if (options.subdivision.budget)
        requireBudget(trianglesCounted(model, options), *options.subdivision.budget, options.subdivision.maxTriangles);
}

void requireRoomInDestination(const Model& model, const RefineOptions& options, const FormatRow& row)
{
    const SubdivideOptions& subdivision = options.subdivision;
    // How many triangles an error takes is found only by refining, and the writer will refuse in time.
    if (subdivision.maxError || hasShadowTolerance(options) || options.fitsLimits)
        return;
    if (std::isfinite(row.maxBytes)) {
        // If there would be too many triangles too, subdivide() says so.
        const DetailedForecast coming = forecastInDetail(model, subdivision);
        if (coming.size.triangles <= double(subdivision.maxTriangles))
            requireRoomFor(coming.leastFileBytes, options.destination);
    }
    if (writesEveryInstance(model, row) && !subdivision.maxEdge && !subdivision.budget && subdivision.only.empty() &&
        subdivision.except.empty())
        requireTriangles(std::ldexp(double(countShownMeshes(model).triangles), 2 * std::min(subdivision.level, 100)),
                         subdivision.maxTriangles, "Writing every instance");
}

/// The bake that the format can hold, if any. `warnings` is told why it differs from what was asked for.
std::optional<OcclusionOptions> occlusionFor(const RefineOptions& options, const FormatRow& row,
                                             std::vector<std::string>& warnings)
{
    if (!options.occlusion)
        return std::nullopt;
    OcclusionOptions fitted = *options.occlusion;
    const FileFormat& format = row.format;
    if (fitted.textureSize && row.occlusionMaps == OcclusionMaps::None) {
        fitted.textureSize.reset();
        if (format.holds.colors != Support::None)
            warnings.push_back(
                fmt::format("{} cannot hold textures, so the occlusion is baked into vertex colours.", format.name));
    }
    if (!fitted.textureSize && format.holds.colors == Support::None) {
        warnings.push_back(fmt::format("{} cannot hold vertex colours, so no ambient occlusion is baked.{}",
                                       format.name,
                                       row.occlusionMaps == OcclusionMaps::None
                                           ? ""
                                           : " Give the occlusion option textureSize to bake into its textures."));
        return std::nullopt;
    }
    if (fitted.motionTargets && format.holds.morphTargets != Support::Full) {
        fitted.motionTargets.reset();
        warnings.push_back(
            fmt::format("{} cannot hold moving colours, so the occlusion is baked standing still.", format.name));
    }
    fitted.followsBaseImage |= row.occlusionMaps == OcclusionMaps::InBaseImage;
    return fitted;
}

std::optional<SecondError> shadowsToFollow(const Model& model, const RefineOptions& options)
{
    std::vector<std::string> toldLater;
    const auto occlusion = occlusionFor(options, destinationRow(model, options), toldLater);
    return occlusion && occlusion->strength > 0 ? shadowErrorFor(model, options.subdivision, *occlusion) : std::nullopt;
}

Constraints constraintsOn(const Model& model, const RefineOptions& options)
{
    const EngineTarget target(model, options, destinationRow(model, options));
    return {shadowsToFollow(model, options), target.quotas(), target.isRigid(), model.source && model.source->hasFlexes,
            copiesOf(model, options)};
}

void bake(RefineResult& result, const OcclusionOptions& options, const JobControl& job)
{
    const Occlusion occlusion = traceOcclusion(result.model, options, job);
    applyOcclusion(result.model, occlusion, options.strength);
    result.report.occlusionMotionError = occlusion.motionError;
    std::ranges::copy(occlusion.warnings, std::back_inserter(result.report.warnings));
}

/// Empty if the shape has changed, or was not meant to.
std::string adviseOnShape(const Model& input, const RefineOptions& refining, const Subdivider::Result& result)
{
    const SubdivideOptions& options = refining.subdivision;
    const bool addedAny = countMeshes(result.model).triangles > countMeshes(input).triangles;
    const bool foundNoError =
        result.error && result.error->stop == ErrorReport::Stop::NoErrorLeft && result.error->maxError == 0;
    if (options.scheme == Scheme::Linear && !addedAny && !options.displacement && result.keptJointsWhole)
        return "The linear scheme changes no shape, and edges between bones stay whole. Set the option scheme to "
               "curved "
               "or loop to round it out.";
    if (result.changesShape || result.secondError || countMeshes(input).triangles == 0 || !(addedAny || foundNoError))
        return {};
    if (options.scheme == Scheme::Linear)
        return addedAny ? ""
                        : "The linear scheme changes no shape, and no joint bends. Set the option scheme to curved or "
                          "loop to round it out.";
    if (options.strength == 0)
        return "A strength of 0 changes no shape. Raise the option strength.";
    if (options.creaseAngle)
        return "The scheme changes no shape, as every edge is hard or flat. Raise the option creaseAngle to round more "
               "of them.";
    if (options.scheme == Scheme::Curved)
        return "The curved scheme changes no shape, as the model is flat-shaded. Give the option creaseAngle, such as "
               "60, to round the folds below it.";
    return "The scheme changes no shape, as the model is flat and its borders are held.";
}

void warnOfErrors(RefineResult& result, const RefineOptions& options)
{
    RefineReport& report = result.report;
    const bool missesError = report.error->maxError > options.subdivision.maxError.value_or(HUGE_VAL);
    if (report.keptJointsWhole && missesError && report.error->stop == ErrorReport::Stop::Blocked)
        report.warnings.push_back(
            fmt::format("An error of {:.3g} is left, above the {:.3g} asked for, as each vertex may follow one "
                        "bone only, so edges between two bones stay whole.",
                        report.error->maxError, *options.subdivision.maxError));
    else if (report.error->stop == ErrorReport::Stop::Blocked && !report.keptJointsWhole)
        report.warnings.push_back(fmt::format("An error of {:.3g} is left where nothing can be refined further, such "
                                              "as beside a part that is left untouched.",
                                              report.error->maxError));
    if (report.influences.poseError > report.error->maxError)
        report.warnings.push_back(fmt::format("The pose error of {:.3g} is larger than the {:.3g} reached, so more "
                                              "triangles will not help.{}",
                                              report.influences.poseError, report.error->maxError,
                                              report.subModels.empty() ? " The option maxInfluences lowers it." : ""));
}

bool lacksNormals(const Primitive& primitive)
{
    return !primitive.mesh.triangles.empty() && !primitive.mesh.find(attribute::normal);
}

bool movesOldVertices(const RefineOptions& options)
{
    const SubdivideOptions& subdivision = options.subdivision;
    return isSmoothing(subdivision.scheme) && (subdivision.level > 0 || isAdaptive(subdivision) || options.fitsLimits);
}

/// A glTF without normals asks for flat faces, and keeps them as long as its shape stays.
bool isMeantFlat(const Model& model, const RefineOptions& options)
{
    return model.source && model.source->format->isFlatWithoutNormals && options.subdivision.scheme == Scheme::Linear &&
           !options.subdivision.displacement;
}

bool keepsAddedNormals(const Model& model, const RefineOptions& options)
{
    const bool wouldLookFlat = !options.destination.empty() && destinationRow(model, options).isFlatWithoutNormals;
    return options.addsNormals || (wouldLookFlat && !isMeantFlat(model, options));
}

double creaseAngleOfAddedNormals(const Model& model, const RefineOptions& options)
{
    if (options.addsNormals && isMeantFlat(model, options))
        return 0;
    // Smoothing rounds every edge that is no crease, so copies of the vertices on a fold would be of no use.
    if (movesOldVertices(options) && !options.subdivision.creaseAngle && options.subdivision.strength > 0)
        return 180;
    // A relief follows the normals, so they are those that it would go by without any.
    const bool isFacetted = options.subdivision.displacement && options.subdivision.scheme == Scheme::Linear;
    return isFacetted ? facetAngle : usualCreaseAngle;
}

bool needsNormals(const Model& model, const RefineOptions& options)
{
    // The two sides of a hard edge see different skies, so they need vertices of their own.
    const bool forBake = options.occlusion && destinationRow(model, options).format.holds.colors != Support::None &&
                         (!isSmoothing(options.subdivision.scheme) || options.subdivision.creaseAngle);
    const auto hasBarePart = [](const Shape& shape) { return std::ranges::any_of(shape.primitives, lacksNormals); };
    return (keepsAddedNormals(model, options) || forBake) && std::ranges::any_of(model.shapes, hasBarePart);
}

/// Takes out what was only for the way: normals for the bake, and polygons and creases that the scheme is not for.
void tidyUp(RefineResult& result, const Model& input, const RefineOptions& options)
{
    const SubdivideOptions& subdivision = options.subdivision;
    const bool usesCreases = movesOldVertices(options);
    bool losesCreases = false;
    for (std::size_t shape = 0; shape < input.shapes.size(); ++shape) {
        for (std::size_t index = 0; index < input.shapes[shape].primitives.size(); ++index) {
            const Primitive& before = input.shapes[shape].primitives[index];
            Mesh& mesh = result.model.shapes[shape].primitives[index].mesh;
            if (lacksNormals(before) && !keepsAddedNormals(input, options))
                std::erase_if(mesh.attributes, [](const Attribute& added) { return added.name == attribute::normal; });
            if (subdivision.scheme == Scheme::CatmullClark)
                continue;
            losesCreases |= !usesCreases && !before.mesh.sharpness.empty();
            mesh.polygonSizes = {};
            mesh.sharpness = {};
        }
    }
    if (losesCreases)
        result.report.warnings.emplace_back(
            "The model's crease tags are left out. Set the option scheme to catmull-clark to keep them.");
}

/// All the steps after subdividing.
RefineResult finish(const Model& input, const RefineOptions& options, Subdivider::Result subdivided,
                    const JobControl& job)
{
    const FormatRow& row = destinationRow(input, options);
    std::string advice = adviseOnShape(input, options, subdivided);
    RefineResult result{std::move(subdivided.model),
                        {.error = std::move(subdivided.error),
                         .shapeAdvice = std::move(advice),
                         .occlusionError = subdivided.secondError,
                         .pairedTriangles = subdivided.pairedTriangles,
                         .keptBase = subdivided.keptBase,
                         .keptJointsWhole = subdivided.keptJointsWhole}};
    if (!result.report.shapeAdvice.empty())
        result.report.warnings.push_back(result.report.shapeAdvice);
    if (options.subdivision.displacement)
        warnOfRelief(input, subdivisionOf(options), result.report, withoutProgress(job));
    if (options.fps && input.source)
        input.source->setFrameRate(result.model, *options.fps);
    const double limitingShare = options.occlusion ? 0.03 : 1;
    const EngineTarget target(input, options, row);
    target.limitInfluences(result, subJob(job, 0, limitingShare));
    target.checkLimits(result);
    if (result.report.error)
        warnOfErrors(result, options);
    warnOfHiddenBodies(options, row, result);
    if (const auto occlusion = occlusionFor(options, row, result.report.warnings); occlusion && options.bakes)
        bake(result, *occlusion, subJob(job, limitingShare, 1));
    tidyUp(result, input, options);
    return result;
}

/// The input, with the choices of its body groups made.
class Chosen {
public:
    Chosen(const Model& given, const RefineOptions& options)
        : m_changed(withChosenBodies(given, options, destinationRow(given, options))), m_given(given)
    {
    }

    [[nodiscard]] const Model& model() const { return m_changed ? *m_changed : m_given; }

private:
    std::optional<Model> m_changed;
    const Model& m_given;
};

/// Checks the options, and welds the seams. Nothing if the model can be used as it is.
std::optional<Model> prepare(const Model& model, const RefineOptions& options, const JobControl& job)
{
    const FormatRow& row = destinationRow(model, options);
    validate(model, options);
    if (!options.destination.empty())
        requireRoomInDestination(model, options, row);
    std::optional<Model> prepared = weldSeamsOfValid(model, options.weld, job);
    if (needsNormals(model, options))
        addMissingNormals(prepared ? *prepared : prepared.emplace(model), creaseAngleOfAddedNormals(model, options));
    return prepared;
}

double subdividingShare(const RefineOptions& options)
{
    if (!options.occlusion || !options.bakes)
        return 0.7;
    return options.subdivision.budget || hasShadowTolerance(options) ? 0.5 : 0.07;
}

} // namespace

RefineResult refine(const Model& given, const RefineOptions& options, const JobControl& job)
{
    const Chosen chosen(given, options);
    const Model& model = chosen.model();
    const std::optional<Model> welded = prepare(model, options, job);
    const auto measuring = options.measuresError ? Subdivider::Measuring::On : Subdivider::Measuring::Off;
    Subdivider::Result subdivided =
        Subdivider(welded ? *welded : model, subdivisionOf(options), job, constraintsOn(model, options))
            .subdivide(measuring, subJob(job, 0, subdividingShare(options)));
    return finish(model, options, std::move(subdivided), subJob(job, subdividingShare(options), 1));
}

std::vector<RefineResult> refineChain(const Model& given, const RefineOptions& options,
                                      std::span<const std::uint64_t> budgets, const JobControl& job)
{
    if (budgets.empty())
        return {};
    const Chosen chosen(given, options);
    const Model& model = chosen.model();
    RefineOptions finest = options;
    finest.subdivision.budget = std::ranges::max(budgets);
    const std::optional<Model> welded = prepare(model, finest, job);
    requireBudget(trianglesCounted(model, options), std::ranges::min(budgets), options.subdivision.maxTriangles);
    const double total = std::accumulate(budgets.begin(), budgets.end(), 0.0);
    requireTriangles(total, options.subdivision.maxTriangles, "That chain");

    std::vector<std::size_t> rising(budgets.size());
    std::iota(rising.begin(), rising.end(), 0);
    std::ranges::stable_sort(rising, {}, [&](std::size_t index) { return budgets[index]; });
    Subdivider subdivider(welded ? *welded : model, subdivisionOf(finest), job, constraintsOn(model, finest));
    std::vector<RefineResult> results(budgets.size());
    double done = 0;
    for (const std::size_t index : rising) {
        const JobControl part = subJob(job, done / (total + 1), (done + double(budgets[index])) / (total + 1));
        done += double(budgets[index]);
        Subdivider::Result subdivided = subdivider.refineTo(budgets[index], subJob(part, 0, subdividingShare(options)));
        results[index] = finish(model, options, std::move(subdivided), subJob(part, subdividingShare(options), 1));
    }
    return results;
}

RefineForecast forecastRefinement(const Model& model, const RefineOptions& options)
{
    const FormatRow& row = destinationRow(model, options);
    validate(model, options);
    const EngineTarget target(model, options, row);
    SubdivideOptions subdivision = subdivisionOf(options);
    if (options.fitsLimits)
        subdivision.budget = subdivision.budget ? subdivision.budget : target.expectedFit();
    const Forecast size = forecastInDetail(model, subdivision).size;
    return {size, target.expectPassed(size)};
}

const FileFormat& usualFormat(const Model& model)
{
    return usualRow(model).format;
}

} // namespace tessera
