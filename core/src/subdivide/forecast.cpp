#include "subdivide/forecast.h"

#include "mesh/mesh_groups.h"
#include "subdivide/bisection.h"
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

void checkSubdivideOptions(const SubdivideOptions& options)
{
    if (options.level < 0)
        throw OptionError("The level must be 0 or more.");
    if (options.maxEdge && !(*options.maxEdge > 0))
        throw OptionError("The longest edge must be more than 0.");
    if (options.maxEdge && options.scheme == Scheme::Loop)
        throw OptionError("The loop scheme moves every vertex, so it cannot split long edges only. Use a level, or the "
                          "linear or curved scheme.");
}

Forecast forecast(const Model& model, const SubdivideOptions& options)
{
    Forecast total;
    for (const MeshGroup& group : findMeshGroups(model)) {
        for (const Mesh* mesh : group.meshes) {
            const auto faces = double(mesh->triangles.size());
            const double triangles = options.maxEdge ? countAfterSplitting(*mesh, {*options.maxEdge, group.scale},
                                                                           double(options.maxTriangles))
                                                     : std::ldexp(faces, 2 * std::min(options.level, 100));
            const double n = std::sqrt(triangles / faces);
            const double vertices = double(mesh->positions.size()) +
                                    double(findEdges(mesh->triangles).first.size()) * (n - 1) +
                                    faces * (n - 1) * (n - 2) / 2;
            total.triangles += triangles;
            total.vertices += std::round(vertices);

            const double plain = triangles * sizeof(glm::uvec3) + vertices * double(bytesPerVertex(*mesh));
            total.bytes += plain + vertices * double(mostBonesOnATriangle(*mesh) * sizeof(Influence));
            total.leastFileBytes += plain + (mesh->influencesPerVertex > 0 ? 24 * vertices : 0);
        }
    }
    return total;
}

double longestEdge(const Model& model)
{
    double longest = 0;
    for (const MeshGroup& group : findMeshGroups(model)) {
        for (const Mesh* mesh : group.meshes) {
            for (std::size_t side = 0; side < 3 * mesh->triangles.size(); ++side) {
                const glm::dvec3 start = mesh->positions[startOf(mesh->triangles, side)];
                const glm::dvec3 end = mesh->positions[endOf(mesh->triangles, side)];
                longest = std::max(longest, glm::length((end - start) * group.scale));
            }
        }
    }
    return longest;
}

} // namespace tessera
