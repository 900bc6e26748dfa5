#include "pipeline/relief_choices.h"

#include "base/file_set.h"
#include "formats/source.h"
#include "model/bounds.h"
#include "model/validation.h"
#include "simplify/simplifier.h"
#include "subdivide/relief/displacement.h"

namespace tessera {
namespace {

bool isFromPrinting(const Model& model)
{
    return model.source && model.source->format->format.isForPrinting;
}

/// In the model's units. Nothing unless the result is to be printed.
std::optional<double> nozzleFor(const Model& model, const RefineOptions& options)
{
    if (!(options.nozzle > 0 && std::isfinite(options.nozzle)))
        throw OptionError("The nozzle must be more than 0 wide.");
    if (options.destination.empty())
        return isFromPrinting(model) && !options.mapSize ? std::optional(options.nozzle) : std::nullopt;
    const FormatRow& row = destinationRow(model, options);
    const std::optional<double> scale = options.writtenScale == 1 ? std::nullopt : std::optional(options.writtenScale);
    return row.format.isForPrinting ? std::optional(options.nozzle / lengthFactor(model, row.format, scale))
                                    : std::nullopt;
}

/// Its longest side, if the model is a plate of several and none has a texture of its own.
std::optional<double> sizeOfLargestPart(const Model& model)
{
    if (model.nodes.size() < 2 || std::ranges::any_of(model.materials, [](const Material& material) {
            return material.baseColorMap.image != nullptr;
        }))
        return std::nullopt;
    std::vector<Box> boxes(model.shapes.size());
    std::ranges::transform(model.shapes, boxes.begin(), boxOf);
    double largest = 0;
    for (const Node& node : model.nodes) {
        if (node.shape >= 0 && node.matrix)
            largest = std::max(largest,
                               boxes[node.shape].longestSide() * std::cbrt(std::abs(glm::determinant(*node.matrix))));
    }
    return largest > 0 ? std::optional(largest) : std::nullopt;
}

} // namespace

Displacement fittedRelief(const Model& model, const RefineOptions& options)
{
    // Any higher, and a large part would get spikes and not a texture.
    constexpr double mostMillimetres = 1;
    validate(model, Validation::Structure);
    Displacement relief = options.subdivision.displacement.value_or(Displacement());
    double height = heightOf(relief, model);
    if (isFromPrinting(model)) {
        const std::optional<double> size = sizeOfLargestPart(model);
        if (!relief.height)
            height = std::min(size ? usualReliefHeight * *size : height, mostMillimetres / options.writtenScale);
        if (!relief.tile && (relief.mapping == HeightMapping::Uv || relief.mapping == HeightMapping::Triplanar))
            relief.tile = size;
        for (Stamp& stamp : relief.stamps)
            stamp.size = stamp.size || !size ? stamp.size : usualStampSize * *size;
        if (!relief.negativeVolumes)
            relief.negativeVolumes = model.source->negativeVolumes;
    }
    relief.height = height;
    return relief;
}

pipeline::ReliefChoices::ReliefChoices(const Model& model, const RefineOptions& asked) : options(asked)
{
    std::optional<Displacement>& relief = options.subdivision.displacement;
    if (!relief)
        return;
    const Displacement fitted = fittedRelief(model, asked);
    // A height that nobody gave has a warning of its own, for a map with large numbers.
    const bool isUsual = !relief->height && fitted.height == heightOf(*relief, model);
    relief.emplace(fitted).height = isUsual ? std::nullopt : fitted.height;
    if (!choosesError(asked))
        return;
    error = options.subdivision.maxError = suitableError(model, *relief);
    const std::optional<double> nozzle = nozzleFor(model, asked);
    if (!nozzle)
        return;
    // A slicer's own paths stray by a few hundredths of a millimetre. A shallow relief would be lost in as much.
    const double depth = std::abs(heightOf(*relief, model)) * spanOfValues(*relief);
    error = std::max(*error, std::min(*nozzle, depth) / 8);
    options.subdivision.maxError = 0.55 * *error;
    simplifyingError = *error - *options.subdivision.maxError;
    relief->finestDetail = relief->finestDetail.value_or(*nozzle);
}

std::optional<double> chosenError(const Model& model, const RefineOptions& options)
{
    return ReliefChoices(model, options).error;
}

void pipeline::simplifyRelief(double maxError, const Plan& plan, Work& work, const JobControl& job)
{
    const SimplifyOptions options{.maxError = maxError,
                                  .isFast = true,
                                  .locksBorders = true,
                                  .only = plan.subdivision.only,
                                  .except = plan.subdivision.except};
    // On a relief, the fast estimate is about half of the true error.
    Simplification result = simplifyValid(work.model(), options, plan.copies, job, work.unmoved, 0.42);
    work.replace(std::move(result.model));
    ErrorReport& error = *work.report.error;
    error.maxError += result.report.error.value_or(Distance()).max;
    error.ofTriangles.clear();
    for (const Shape& shape : work.model().shapes) {
        for (const Primitive& primitive : shape.primitives)
            error.ofTriangles.emplace_back(primitive.mesh.triangles.size(), float(error.maxError));
    }
}

} // namespace tessera
