#include <tessera/pipeline.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/engine.h"
#include "formats/source.h"
#include "mesh/normals.h"
#include "model/counts.h"
#include "model/missing_normals.h"
#include "model/validation.h"
#include "occlusion/options.h"
#include "pipeline/relief_warnings.h"
#include "pipeline/shadow_error.h"
#include "subdivide/forecast.h"
#include "subdivide/relief/displacement.h"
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

/// With the defaults that depend on the rest. The level means nothing where triangles follow the shadows.
SubdivideOptions subdivisionOf(const Model& model, const RefineOptions& options)
{
    SubdivideOptions subdivision = options.subdivision;
    if (hasShadowTolerance(options))
        subdivision.level = 0;
    if (subdivision.displacement && !subdivision.displacement->up)
        subdivision.displacement->up = upOnPrinter(model);
    return subdivision;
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
    if (options.fps)
        requireFrameRate(*options.fps);
    validate(model, Validation::Geometry);
    if (options.subdivision.budget)
        requireBudget(countMeshes(model).triangles, *options.subdivision.budget, options.subdivision.maxTriangles);
}

void requireRoomInDestination(const Model& model, const RefineOptions& options, const FormatRow& row)
{
    const SubdivideOptions& subdivision = options.subdivision;
    // How many triangles an error takes is found only by refining, and the writer will refuse in time.
    if (subdivision.maxError || hasShadowTolerance(options))
        return;
    const bool writesEveryInstance =
        row.format.holds.hierarchy != Support::Full && !subdivision.maxEdge && !subdivision.budget;
    if (std::isfinite(row.maxBytes)) {
        // If there would be too many triangles too, subdivide() says so.
        const DetailedForecast coming = forecastInDetail(model, subdivision);
        if (coming.size.triangles <= double(subdivision.maxTriangles))
            requireRoomFor(coming.leastFileBytes, options.destination);
    }
    if (writesEveryInstance && subdivision.only.empty() && subdivision.except.empty())
        requireTriangles(std::ldexp(countPlacedTriangles(model), 2 * std::min(subdivision.level, 100)),
                         subdivision.maxTriangles, "Writing every instance");
}

std::size_t influenceLimit(const Model& input, const RefineOptions& options, const FormatRow& row)
{
    if (options.maxInfluences)
        return *options.maxInfluences;
    // A format without skins gets the rest pose, which all the influences make best.
    if (row.format.holds.skins == Support::None && !options.engine)
        return SIZE_MAX;
    return defaultInfluenceLimit(input, row, options.engine);
}

void applyInfluenceLimit(RefineResult& result, std::size_t limit, const JobControl& job)
{
    const InfluenceReport& report = result.report.influences = limitInfluences(result.model, limit, job);
    if (report.changedVertices == 0)
        return;
    result.report.warnings.push_back(
        fmt::format("{} {} more influences than the limit of {}; the smallest are dropped, which moves the model by at "
                    "most {:.3g}. The option maxInfluences raises the limit.",
                    groupDigits(double(report.changedVertices)),
                    report.changedVertices == 1 ? "vertex has" : "vertices have", limit, report.poseError));
}

void warnOfEngineLimits(RefineResult& result, Engine engine)
{
    const MeshCounts counts = countMeshes(result.model);
    const EngineLoad load{double(counts.triangles), double(counts.vertices), jointNodes(result.model).size(),
                          result.report.influences.maxInfluences};
    for (const std::string& passed : passedLimits(engine, load))
        result.report.warnings.push_back(passed + ".");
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

void warnOfErrors(RefineResult& result)
{
    RefineReport& report = result.report;
    if (report.error->stop == ErrorReport::Stop::Blocked)
        report.warnings.push_back(fmt::format("An error of {:.3g} is left where nothing can be refined further, such "
                                              "as beside a part that is left untouched.",
                                              report.error->maxError));
    if (report.influences.poseError > report.error->maxError)
        report.warnings.push_back(fmt::format("The pose error of {:.3g} is larger than the {:.3g} reached, so more "
                                              "triangles will not help. The option maxInfluences lowers it.",
                                              report.influences.poseError, report.error->maxError));
}

bool lacksNormals(const Primitive& primitive)
{
    return !primitive.mesh.triangles.empty() && !primitive.mesh.find(attribute::normal);
}

bool needsNormals(const Model& model, const RefineOptions& options)
{
    // The two sides of a hard edge see different skies, so they need vertices of their own.
    const bool forBake = options.occlusion && destinationRow(model, options).format.holds.colors != Support::None &&
                         (!isSmoothing(options.subdivision.scheme) || options.subdivision.creaseAngle);
    const auto hasBarePart = [](const Shape& shape) { return std::ranges::any_of(shape.primitives, lacksNormals); };
    return (options.addsNormals || forBake) && std::ranges::any_of(model.shapes, hasBarePart);
}

/// Takes out what was only for the way: normals for the bake, and polygons and creases that the scheme is not for.
void tidyUp(RefineResult& result, const Model& input, const RefineOptions& options)
{
    const SubdivideOptions& subdivision = options.subdivision;
    const bool usesCreases = isSmoothing(subdivision.scheme) && (subdivision.level > 0 || isAdaptive(subdivision));
    bool losesCreases = false;
    for (std::size_t shape = 0; shape < input.shapes.size(); ++shape) {
        for (std::size_t index = 0; index < input.shapes[shape].primitives.size(); ++index) {
            const Primitive& before = input.shapes[shape].primitives[index];
            Mesh& mesh = result.model.shapes[shape].primitives[index].mesh;
            if (lacksNormals(before) && !options.addsNormals)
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
                         .keptBase = subdivided.keptBase}};
    if (!result.report.shapeAdvice.empty())
        result.report.warnings.push_back(result.report.shapeAdvice);
    if (options.subdivision.displacement)
        warnOfRelief(input, subdivisionOf(input, options), result.report, withoutProgress(job));
    if (options.fps && input.source)
        input.source->setFrameRate(result.model, *options.fps);
    const double limitingShare = options.occlusion ? 0.03 : 1;
    applyInfluenceLimit(result, influenceLimit(input, options, row), subJob(job, 0, limitingShare));
    if (result.report.error)
        warnOfErrors(result);
    // The writer of an engine's own format warns itself, of what it has really written.
    if (options.engine && !row.usualEngine)
        warnOfEngineLimits(result, *options.engine);
    if (const auto occlusion = occlusionFor(options, row, result.report.warnings); occlusion && options.bakes)
        bake(result, *occlusion, subJob(job, limitingShare, 1));
    tidyUp(result, input, options);
    return result;
}

/// Checks the options, and welds the seams. Nothing if the model can be used as it is.
std::optional<Model> prepare(const Model& model, const RefineOptions& options, const JobControl& job)
{
    const FormatRow& row = destinationRow(model, options);
    validate(model, options);
    if (!options.destination.empty())
        requireRoomInDestination(model, options, row);
    std::optional<Model> prepared = weldSeams(model, options.weld, job);
    // A relief follows the normals, so they are those that it would go by without any.
    const bool isFacetted = options.subdivision.displacement && options.subdivision.scheme == Scheme::Linear;
    if (needsNormals(model, options))
        addMissingNormals(prepared ? *prepared : prepared.emplace(model), isFacetted ? facetAngle : usualCreaseAngle);
    return prepared;
}

double subdividingShare(const RefineOptions& options)
{
    if (!options.occlusion || !options.bakes)
        return 0.7;
    return options.subdivision.budget || hasShadowTolerance(options) ? 0.5 : 0.07;
}

} // namespace

RefineResult refine(const Model& model, const RefineOptions& options, const JobControl& job)
{
    const std::optional<Model> welded = prepare(model, options, job);
    const auto measuring = options.measuresError ? Subdivider::Measuring::On : Subdivider::Measuring::Off;
    Subdivider::Result subdivided =
        Subdivider(welded ? *welded : model, subdivisionOf(model, options), job, shadowsToFollow(model, options))
            .subdivide(measuring, subJob(job, 0, subdividingShare(options)));
    return finish(model, options, std::move(subdivided), subJob(job, subdividingShare(options), 1));
}

std::vector<RefineResult> refineChain(const Model& model, const RefineOptions& options,
                                      std::span<const std::uint64_t> budgets, const JobControl& job)
{
    if (budgets.empty())
        return {};
    RefineOptions finest = options;
    finest.subdivision.budget = std::ranges::max(budgets);
    const std::optional<Model> welded = prepare(model, finest, job);
    requireBudget(countMeshes(model).triangles, std::ranges::min(budgets), options.subdivision.maxTriangles);
    const double total = std::accumulate(budgets.begin(), budgets.end(), 0.0);
    requireTriangles(total, options.subdivision.maxTriangles, "That chain");

    std::vector<std::size_t> rising(budgets.size());
    std::iota(rising.begin(), rising.end(), 0);
    std::ranges::stable_sort(rising, {}, [&](std::size_t index) { return budgets[index]; });
    Subdivider subdivider(welded ? *welded : model, subdivisionOf(model, finest), job, shadowsToFollow(model, finest));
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
    RefineForecast result{forecastInDetail(model, subdivisionOf(model, options)).size};
    if (const auto engine = engineFor(model, row, options.engine)) {
        // With no engine asked for, the writer picks the one that the influences suit.
        const std::size_t influences = options.engine ? influenceLimit(model, options, row) : 0;
        result.passedLimits =
            passedLimits(*engine, {result.size.triangles, result.size.vertices, jointNodes(model).size(), influences});
    }
    return result;
}

const FileFormat& usualFormat(const Model& model)
{
    return usualRow(model).format;
}

} // namespace tessera
