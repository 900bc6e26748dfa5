#include <tessera/pipeline.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/engine.h"
#include "formats/source.h"
#include "model/counts.h"
#include "model/hierarchy.h"
#include "model/validation.h"
#include "occlusion/options.h"
#include "subdivide/forecast.h"

#include <tessera/error.h>

#include <fmt/format.h>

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

/// Whatever can be refused is, before the slow work.
void validate(const Model& model, const RefineOptions& options)
{
    validate(options.subdivision);
    if (options.maxInfluences == 0U)
        throw OptionError("The option maxInfluences must be 1 or more.");
    if (options.occlusion)
        validate(*options.occlusion, model);
    if (options.fps)
        requireFrameRate(*options.fps);
    validate(model, Validation::Geometry);
}

void requireRoomInDestination(const Model& model, const RefineOptions& options, const FormatRow& row)
{
    const SubdivideOptions& subdivision = options.subdivision;
    if (std::isfinite(row.maxBytes)) {
        // If there would be too many triangles too, subdivide() says so.
        const DetailedForecast coming = forecastInDetail(model, subdivision);
        if (coming.size.triangles <= double(subdivision.maxTriangles))
            requireRoomFor(coming.leastFileBytes, options.destination);
    }
    if (row.format.holds.hierarchy != Support::Full && !subdivision.maxEdge)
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

void applyOcclusion(RefineResult& result, const OcclusionOptions& options, const FileFormat& format,
                    const JobControl& job)
{
    std::vector<std::string>& warnings = result.report.warnings;
    if (format.holds.colors == Support::None)
        warnings.push_back(
            fmt::format("{} cannot hold vertex colours, so no ambient occlusion is baked.", format.name));
    else
        bakeOcclusion(result.model, options, job);
    std::vector<int> timesPlaced(result.model.shapes.size());
    for (const Placement& placement : placements(result.model)) {
        if (++timesPlaced[placement.shape] == 2)
            warnings.push_back(fmt::format("the mesh '{}' is placed several times and has one set of colours, so it "
                                           "gets the mean of their occlusion.",
                                           result.model.shapes[placement.shape].name));
    }
}

} // namespace

RefineResult refine(const Model& model, const RefineOptions& options, const JobControl& job)
{
    const FormatRow& row = destinationRow(model, options);
    validate(model, options);
    if (!options.destination.empty())
        requireRoomInDestination(model, options, row);

    const double geometryShare = options.occlusion ? 0.1 : 1;
    const std::optional<Model> welded = weldSeams(model, options.weld, job);
    RefineResult result{subdivide(welded ? *welded : model, options.subdivision, subJob(job, 0, 0.7 * geometryShare))};
    if (options.fps && model.source)
        model.source->setFrameRate(result.model, *options.fps);
    applyInfluenceLimit(result, influenceLimit(model, options, row), subJob(job, 0.7 * geometryShare, geometryShare));
    // The writer of an engine's own format warns itself, of what it has really written.
    if (options.engine && !row.usualEngine)
        warnOfEngineLimits(result, *options.engine);
    if (options.occlusion)
        applyOcclusion(result, *options.occlusion, row.format, subJob(job, geometryShare, 1));
    return result;
}

RefineForecast forecastRefinement(const Model& model, const RefineOptions& options)
{
    const FormatRow& row = destinationRow(model, options);
    validate(model, options);
    RefineForecast result{forecastInDetail(model, options.subdivision).size};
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
