#include <tessera/subdivide.h>

#include "model/validation.h"
#include "subdivide/relief/displacement.h"
#include "subdivide/selection/chosen_faces.h"
#include "subdivide/selection/selected_parts.h"
#include "subdivide/smoothing/touching_shells.h"
#include "subdivide/subdivider.h"

#include <tessera/error.h>

namespace tessera {

void validate(const SubdivideOptions& options)
{
    if (options.level < 0)
        throw OptionError("The level must be 0 or more.");
    if (options.maxEdge && !(*options.maxEdge > 0))
        throw OptionError("The longest edge must be more than 0.");
    if (options.maxEdge && isSmoothing(options.scheme))
        throw OptionError(std::string("The ") + (options.scheme == Scheme::Loop ? "loop" : "catmull-clark") +
                          " scheme moves every vertex, so it cannot split long edges only. Use a level, or the linear "
                          "or curved scheme.");
    if (!(options.creaseSharpness >= 0))
        throw OptionError("The sharpness of creases must be 0 or more.");
    if (options.maxError && !(*options.maxError > 0))
        throw OptionError("The largest error must be more than 0.");
    if (options.maxEdge && isAdaptive(options))
        throw OptionError("A longest edge cannot be given with an error or a budget.");
    if (options.creaseAngle && !(*options.creaseAngle >= 0 && *options.creaseAngle <= 180))
        throw OptionError("The crease angle must be from 0 to 180 degrees.");
    if (!(options.strength >= 0 && options.strength <= 2))
        throw OptionError("The strength must be from 0 to 2.");
    if (options.maxDeviation && !(*options.maxDeviation > 0))
        throw OptionError("The largest deviation must be more than 0.");
    if (options.displacement)
        validate(*options.displacement);
    validate(options.selection);
}

static Subdivider::Result subdivideValid(const Model& model, SubdivideOptions options, Subdivider::Measuring measuring,
                                         const JobControl& job)
{
    if (!SelectedParts::areNeeded(options))
        return Subdivider(model, options, job).subdivide(measuring, job);
    const SelectedParts parts(model, options, withoutProgress(job));
    options.only.clear();
    options.except = parts.except;
    Subdivider::Result result = Subdivider(parts.model, options, job).subdivide(measuring, job);
    parts.rejoin(result.model, result.error ? &*result.error : nullptr, withoutProgress(job));
    return result;
}

Mesh subdivide(const Mesh& mesh, const SubdivideOptions& options, const JobControl& job)
{
    validate(options);
    validate(mesh);
    const MeshGroup group{.meshes = {&mesh}, .scale = glm::dvec3(1)};
    std::optional<WeldedSurface> welded;
    bool needsModel = !isPlain(mesh, options);
    if (!needsModel && isSmoothing(options.scheme))
        needsModel = !findTouchingShells(group.meshes, welded.emplace(group.meshes), withoutProgress(job)).empty();
    if (needsModel) {
        welded.reset();
        Model model{.shapes = {{.primitives = {{mesh}}}}};
        return std::move(
            subdivideValid(model, options, Subdivider::Measuring::Off, job).model.shapes[0].primitives[0].mesh);
    }
    requireRoom({&group, 1}, 0, options);
    if (mesh.triangles.empty())
        return mesh;
    return std::move(splitGroup(group, options, Corners::Drop, job, welded ? &*welded : nullptr)[0].mesh);
}

Model subdivide(const Model& model, const SubdivideOptions& options, const JobControl& job)
{
    validate(options);
    validate(model, Validation::Geometry);
    return subdivideValid(model, options, Subdivider::Measuring::Off, job).model;
}

Subdivision subdivideAndMeasure(const Model& model, const SubdivideOptions& options, const JobControl& job)
{
    validate(options);
    validate(model, Validation::Geometry);
    Subdivider::Result result = subdivideValid(model, options, Subdivider::Measuring::On, job);
    return {std::move(result.model), std::move(*result.error)};
}

} // namespace tessera
