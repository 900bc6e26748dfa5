#include "pipeline/added_normals.h"

#include "formats/source.h"
#include "mesh/normals.h"
#include "model/missing_normals.h"
#include "subdivide/relief/displacement.h"

#include <algorithm>

namespace tessera::inline pipeline {
namespace {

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

bool keepsAddedNormals(const Plan& plan)
{
    const RefineOptions& options = plan.options;
    const bool wouldLookFlat = !options.destination.empty() && plan.format.isFlatWithoutNormals;
    return options.addsNormals || options.mapSize || (wouldLookFlat && !isMeantFlat(plan.input, options));
}

double creaseAngleOfAddedNormals(const Model& model, const RefineOptions& options)
{
    if ((options.addsNormals || options.mapSize) && isMeantFlat(model, options))
        return 0;
    // Smoothing rounds every edge that is no crease, so copies of the vertices on a fold would be of no use.
    if (movesOldVertices(options) && !options.subdivision.creaseAngle && options.subdivision.strength > 0)
        return 180;
    // A relief follows the normals, so they are those that it would go by without any.
    const bool isFacetted = options.subdivision.displacement && options.subdivision.scheme == Scheme::Linear;
    // A printed part's planes would bulge in a normal map, with every chamfer smoothed over.
    const bool bakesPlanes = options.mapSize && options.subdivision.scheme == Scheme::Linear && model.source &&
                             model.source->format->format.isForPrinting;
    return isFacetted || bakesPlanes ? facetAngle : usualCreaseAngle;
}

bool needsNormals(const Plan& plan)
{
    const RefineOptions& options = plan.options;
    // The two sides of a hard edge see different skies, so they need vertices of their own.
    const bool forBake = options.occlusion && plan.format.format.holds.colors != Support::None &&
                         (!isSmoothing(options.subdivision.scheme) || options.subdivision.creaseAngle);
    const auto hasBarePart = [](const Shape& shape) { return std::ranges::any_of(shape.primitives, lacksNormals); };
    return (keepsAddedNormals(plan) || forBake) && std::ranges::any_of(plan.input.shapes, hasBarePart);
}

} // namespace

void addNeededNormals(const Plan& plan, Work& work, const JobControl& /*job*/)
{
    if (needsNormals(plan))
        addMissingNormals(work.edit(), creaseAngleOfAddedNormals(plan.input, plan.options));
}

void removeWorkingData(const Plan& plan, Work& work, const JobControl& /*job*/)
{
    const Model& input = plan.input;
    const RefineOptions& options = plan.options;
    const SubdivideOptions& subdivision = options.subdivision;
    const bool usesCreases = movesOldVertices(options);
    bool losesCreases = false;
    for (std::size_t shape = 0; shape < input.shapes.size(); ++shape) {
        for (std::size_t index = 0; index < input.shapes[shape].primitives.size(); ++index) {
            const Primitive& before = input.shapes[shape].primitives[index];
            Mesh& mesh = work.edit().shapes[shape].primitives[index].mesh;
            if (lacksNormals(before) && !keepsAddedNormals(plan))
                std::erase_if(mesh.attributes, [](const Attribute& added) { return added.name == attribute::normal; });
            if (!before.mesh.find(attribute::tangent) && plan.format.format.holds.tangents == Support::None)
                std::erase_if(mesh.attributes, [](const Attribute& added) { return added.name == attribute::tangent; });
            if (subdivision.scheme == Scheme::CatmullClark)
                continue;
            losesCreases |= !usesCreases && !before.mesh.sharpness.empty();
            mesh.polygonSizes = {};
            mesh.sharpness = {};
        }
    }
    const Diagnostic loss(DiagnosticCode::OutputLoss, "The model's crease tags are left out.");
    if (losesCreases)
        work.report.warnings.push_back(
            plan.options.simplification ? loss
                                        : loss.withAdvice("Set {} to catmull-clark to keep them.", {OptionId::Scheme}));
}

} // namespace tessera::inline pipeline
