#include "subdivide/forecast.h"

#include "mesh/edges.h"
#include "model/counts.h"
#include "model/mesh_groups.h"
#include "model/validation.h"
#include "subdivide/bisection/bisection_count.h"
#include "subdivide/held_edges.h"
#include "subdivide/quads/catmull_clark.h"
#include "subdivide/quads/polygons_ready.h"
#include "subdivide/subdivider.h"
#include "subdivide/vertex_interpolator.h"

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

/// Adds a mesh that is to have that many triangles.
void addMesh(DetailedForecast& total, const Mesh& mesh, double triangles)
{
    const auto faces = double(mesh.triangles.size());
    // As if every edge were cut into n parts.
    const double n = std::sqrt(triangles / faces);
    const double vertices = double(mesh.positions.size()) + double(findEdges(mesh.triangles).first.size()) * (n - 1) +
                            faces * (n - 1) * (n - 2) / 2;
    total.size.triangles += triangles;
    total.size.vertices += std::round(vertices);

    const double plain = triangles * sizeof(glm::uvec3) + vertices * double(bytesPerVertex(mesh));
    total.size.bytes += plain + vertices * double(mostBonesOnATriangle(mesh) * sizeof(Influence));
    total.leastFileBytes += plain + (mesh.influencesPerVertex > 0 ? 24 * vertices : 0);
}

/// By how much an error or a budget multiplies the triangles of the chosen parts.
double forecastGrowth(const Model& model, const ChosenParts& parts, const SubdivideOptions& options)
{
    const auto input = double(countMeshes(model).triangles);
    const auto untouched = double(parts.untouchedTriangles());
    const double result =
        options.budget ? double(*options.budget) : Subdivider(model, options, {}).expectedTriangles({});
    return (std::max(result, input) - untouched) / (input - untouched);
}

} // namespace

double subdivision::forecastTriangles(const MeshGroup& group, std::size_t member, const SubdivideOptions& options)
{
    const Mesh& mesh = *group.meshes[member];
    if (options.maxEdge)
        return countAfterSplitting(mesh, {*options.maxEdge, group.scale}, double(options.maxTriangles));
    if (options.scheme == Scheme::CatmullClark)
        return countQuadTriangles(group, member, options.level);
    const double frequency = std::ldexp(1, std::min(options.level, 100));
    if (group.heldEdges.empty())
        return double(mesh.triangles.size()) * frequency * frequency;
    double triangles = 0;
    for (const std::uint8_t held : group.heldEdges[member])
        triangles += trianglesAfterHolding(held, frequency);
    return triangles;
}

DetailedForecast subdivision::forecastInDetail(const Model& input, const SubdivideOptions& options)
{
    ChosenParts parts(input, options);
    const ReadyPolygons ready = readyPolygons(input, parts.groups, options, {});
    const Model& model = ready.model ? *ready.model : input;
    if (ready.model)
        parts = ChosenParts(model, options);
    const double growth = isAdaptive(options) && !parts.groups.empty() ? forecastGrowth(model, parts, options) : 0;
    DetailedForecast total;
    for (const MeshGroup& group : parts.groups) {
        for (std::size_t member = 0; member < group.meshes.size(); ++member) {
            const Mesh& mesh = *group.meshes[member];
            addMesh(total, mesh,
                    isAdaptive(options) ? growth * double(mesh.triangles.size())
                                        : forecastTriangles(group, member, options));
        }
    }
    for (const Mesh* mesh : parts.untouched)
        addMesh(total, *mesh, double(mesh->triangles.size()));
    total.size.triangles = std::round(total.size.triangles);
    return total;
}

Forecast forecast(const Model& model, const SubdivideOptions& options)
{
    validate(options);
    validate(model, Validation::Geometry);
    return forecastInDetail(model, options).size;
}

} // namespace tessera
