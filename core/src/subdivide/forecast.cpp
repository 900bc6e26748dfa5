#include "subdivide/forecast.h"

#include "mesh/edges.h"
#include "model/mesh_groups.h"
#include "model/validation.h"
#include "subdivide/bisection_count.h"
#include "subdivide/vertex_interpolator.h"

#include <tessera/error.h>

namespace tessera {
namespace {

/// Without the influences.
std::size_t bytesPerVertex(const Mesh& mesh)
{
    std::size_t floats = 3;
    for (const Attribute& attribute : mesh.attributes)
        floats += attribute.components;
    for (const MorphTarget& target : mesh.morphTargets) {
        for (const Attribute& deltas : target.deltas)
            floats += deltas.components;
    }
    return floats * sizeof(float);
}

} // namespace

double forecastTriangles(const Mesh& mesh, const MeshGroup& group, const SubdivideOptions& options)
{
    if (options.maxEdge)
        return countAfterSplitting(mesh, {*options.maxEdge, group.scale}, double(options.maxTriangles));
    return std::ldexp(double(mesh.triangles.size()), 2 * std::min(options.level, 100));
}

DetailedForecast forecastInDetail(const Model& model, const SubdivideOptions& options)
{
    DetailedForecast total;
    for (const MeshGroup& group : findMeshGroups(model)) {
        for (const Mesh* mesh : group.meshes) {
            const auto faces = double(mesh->triangles.size());
            const double triangles = forecastTriangles(*mesh, group, options);
            // As if every edge were cut into n parts.
            const double n = std::sqrt(triangles / faces);
            const double vertices = double(mesh->positions.size()) +
                                    double(findEdges(mesh->triangles).first.size()) * (n - 1) +
                                    faces * (n - 1) * (n - 2) / 2;
            total.size.triangles += triangles;
            total.size.vertices += std::round(vertices);

            const double plain = triangles * sizeof(glm::uvec3) + vertices * double(bytesPerVertex(*mesh));
            total.size.bytes += plain + vertices * double(mostBonesOnATriangle(*mesh) * sizeof(Influence));
            total.leastFileBytes += plain + (mesh->influencesPerVertex > 0 ? 24 * vertices : 0);
        }
    }
    return total;
}

Forecast forecast(const Model& model, const SubdivideOptions& options)
{
    validate(options);
    validate(model, Validation::Geometry);
    return forecastInDetail(model, options).size;
}

} // namespace tessera
