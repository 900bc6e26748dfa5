#include <tessera/subdivide.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "mesh/mesh_groups.h"
#include "mesh/vertices.h"
#include "subdivide/bisection.h"
#include "subdivide/borders.h"
#include "subdivide/forecast.h"
#include "subdivide/uniform.h"

namespace tessera {
namespace {

/// The result's size for each space, once it is known to be allowed.
std::vector<double> requireRoom(std::span<const MeshGroup> groups, const SubdivideOptions& options)
{
    checkSubdivideOptions(options);
    std::vector<double> counts;
    double total = 0;
    for (const MeshGroup& group : groups) {
        double& count = counts.emplace_back();
        for (const Mesh* mesh : group.meshes) {
            checkMesh(*mesh);
            count += options.maxEdge
                         ? countAfterSplitting(*mesh, {*options.maxEdge, group.scale}, double(options.maxTriangles))
                         : std::ldexp(double(mesh->triangles.size()), 2 * std::min(options.level, 100));
            if (options.maxEdge)
                requireTrianglesSoFar(total + count, options.maxTriangles, "That longest edge");
        }
        total += count;
    }
    requireTriangles(total, options.maxTriangles, "Level " + std::to_string(options.level));
    return counts;
}

std::vector<Mesh> refine(const MeshGroup& group, const SubdivideOptions& options, const JobControl& job)
{
    if (options.maxEdge)
        return splitLongEdges(group, options.scheme, {*options.maxEdge, group.scale}, options.maxTriangles, job);
    if (options.level > 0)
        return splitUniformly(group, options.scheme, options.level, job);
    std::vector<Mesh> copies;
    copies.reserve(group.meshes.size());
    for (const Mesh* mesh : group.meshes)
        copies.push_back(*mesh);
    return copies;
}

} // namespace

Mesh subdivide(const Mesh& mesh, const SubdivideOptions& options, const JobControl& job)
{
    const MeshGroup group{.meshes = {&mesh}, .scale = glm::dvec3(1)};
    requireRoom({&group, 1}, options);
    if (mesh.triangles.empty())
        return mesh;
    return std::move(refine(group, options, job)[0]);
}

Model subdivide(const Model& model, const SubdivideOptions& options, const JobControl& job)
{
    std::vector<MeshGroup> groups = findMeshGroups(model, options.scheme == Scheme::Loop);
    const std::vector<double> counts = requireRoom(groups, options);
    pinSharedBorders(model, options.scheme, groups);
    double total = 0;
    for (const double count : counts)
        total += count;

    Model result = model;
    double done = 0;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        std::vector<Mesh> meshes =
            refine(groups[index], options, subJob(job, done / total, (done + counts[index]) / total));
        done += counts[index];
        for (std::size_t member = 0; member < meshes.size(); ++member) {
            const auto [shape, primitive] = groups[index].members[member];
            result.shapes[shape].primitives[primitive].mesh = std::move(meshes[member]);
        }
    }
    // Curved edges are longer than the straight ones that were counted.
    requireTriangles(double(countMeshes(result).triangles), options.maxTriangles, "That longest edge");
    return result;
}

} // namespace tessera
