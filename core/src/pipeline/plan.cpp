#include "pipeline/plan.h"

#include "base/limits.h"
#include "formats/losses.h"
#include "formats/source.h"
#include "model/counts.h"
#include "model/hierarchy.h"
#include "model/validation.h"
#include "occlusion/options.h"
#include "subdivide/forecast.h"
#include "unwrap/unwrapper.h"

#include <tessera/error.h>

#include <fmt/format.h>

#include <algorithm>

namespace tessera {
namespace {

const FormatRow& usualRow(const Model& model)
{
    return model.source && model.source->format->usualEngine ? *model.source->format : formatTable().front();
}

bool hasShadowTolerance(const RefineOptions& options)
{
    return options.occlusion && options.occlusion->maxError;
}

void validateMaps(const Model& model, const RefineOptions& options)
{
    if (options.fineModel && !options.mapSize)
        throw OptionError("The option fineModel needs the option mapSize.");
    if (!options.mapSize)
        return;
    requireMapSize(*options.mapSize);
    if (options.fitsLimits)
        throw OptionError("Baking maps cannot be combined with fitting an engine's limits, as new seams add vertices. "
                          "Give a budget.");
    if (hasShadowTolerance(options))
        throw OptionError("Baked maps need no triangles for their shadows. Leave out the tolerance for the occlusion.");
    if (const FormatRow& row = destinationRow(model, options); row.occlusionMaps == OcclusionMaps::None)
        throw OptionError(fmt::format("{} cannot take baked maps. Write glTF, OBJ or SMD.", row.format.name));
    validate(model);
    if (options.fineModel)
        validate(*options.fineModel);
}

const Model& validated(const Model& model, const RefineOptions& options)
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
    validateMaps(model, options);
    return model;
}

std::optional<OcclusionOptions> occlusionFor(const RefineOptions& options, const FormatRow& row, Diagnostics& warnings)
{
    if (!options.occlusion)
        return std::nullopt;
    OcclusionOptions fitted = *options.occlusion;
    const FileFormat& format = row.format;
    if (fitted.textureSize && row.occlusionMaps == OcclusionMaps::None) {
        fitted.textureSize.reset();
        if (format.holds.colors != Support::None)
            warnings.emplace_back(
                DiagnosticCode::OutputNotice,
                fmt::format("{} cannot hold textures, so the occlusion is baked into vertex colours.", format.name));
    }
    if (!fitted.textureSize && format.holds.colors == Support::None) {
        const Diagnostic unbaked(
            DiagnosticCode::OutputLoss,
            fmt::format("{} cannot hold vertex colours, so no ambient occlusion is baked.", format.name));
        warnings.push_back(
            row.occlusionMaps == OcclusionMaps::None
                ? unbaked
                : unbaked.withAdvice("Give {} to bake into its textures.", {OptionId::OcclusionTextureSize}));
        return std::nullopt;
    }
    if (fitted.motionTargets && format.holds.morphTargets != Support::Full) {
        fitted.motionTargets.reset();
        warnings.emplace_back(
            DiagnosticCode::OutputNotice,
            fmt::format("{} cannot hold moving colours, so the occlusion is baked standing still.", format.name));
    }
    fitted.followsBaseImage |= row.occlusionMaps == OcclusionMaps::InBaseImage;
    return fitted;
}

} // namespace

bool followsError(const RefineOptions& options)
{
    return isAdaptive(options.subdivision) || hasShadowTolerance(options) || options.fitsLimits ||
           choosesError(options);
}

bool pipeline::choosesError(const RefineOptions& options)
{
    return options.choosesError && options.subdivision.displacement && !options.fitsLimits &&
           detailOf(options.subdivision) == Detail::Level;
}

const FormatRow& pipeline::destinationRow(const Model& model, const RefineOptions& options)
{
    if (!options.destination.empty())
        return requireRow(options.destination, FileAccess::Write);
    return options.occlusion ? formatTable().front() : usualRow(model);
}

const FileFormat& usualFormat(const Model& model)
{
    return usualRow(model).format;
}

Plan::Plan(const Model& model, const RefineOptions& given)
    : input(validated(model, given)), options(given), format(destinationRow(model, given)),
      target(model, given, format), subdivision(given.subdivision), copies(model.shapes.size(), 0)
{
    if (followsError(options))
        subdivision.level = 0;
    if (options.mapSize && options.occlusion && !options.occlusion->motionTargets)
        occlusionOfMaps = options.bakes ? options.occlusion : std::nullopt;
    else
        occlusion = occlusionFor(options, format, occlusionWarnings);
    if (!options.destination.empty() && writesEveryInstance(input, format)) {
        for (const Placement& placement : shownPlacements(input))
            ++copies[placement.shape];
    }
    std::ranges::replace(copies, 0U, 1U);
    if (subdivision.budget)
        requireBudget(trianglesCounted(), *subdivision.budget, subdivision.maxTriangles);
}

std::uint64_t Plan::trianglesCounted() const
{
    return countTriangles(input, copies);
}

void Plan::requireRoomInDestination() const
{
    // How many triangles an error takes is found only by refining, and the writer will refuse in time.
    if (options.destination.empty() || subdivision.maxError || hasShadowTolerance(options) || options.fitsLimits ||
        options.mapSize)
        return;
    if (std::isfinite(format.maxBytes)) {
        // If there would be too many triangles too, subdivide() says so.
        const DetailedForecast coming = forecastInDetail(input, subdivision);
        if (coming.size.triangles <= double(subdivision.maxTriangles))
            requireRoomFor(coming.leastFileBytes, options.destination);
    }
    if (detailOf(subdivision) == Detail::Level && writesEveryInstance(input, format) && subdivision.only.empty() &&
        subdivision.except.empty())
        requireTriangles(std::ldexp(double(countShownMeshes(input).triangles), 2 * std::min(subdivision.level, 100)),
                         subdivision.maxTriangles, "Writing every instance");
}

} // namespace tessera
