#include <tessera/subdivide.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "mesh/vertices.h"
#include "model/counts.h"
#include "model/mesh_groups.h"
#include "model/validation.h"
#include "subdivide/bisection.h"
#include "subdivide/borders.h"
#include "subdivide/forecast.h"
#include "subdivide/uniform.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera {
namespace {

/// Beyond this, adding coordinates up could overflow a float.
void requireModestCoordinates(const Mesh& mesh)
{
    const auto isModest = [](const glm::vec3& position) {
        return glm::all(glm::lessThan(glm::abs(position), glm::vec3(1e30F)));
    };
    if (!std::ranges::all_of(mesh.positions, isModest))
        throw LimitError("A coordinate passes the limit of 1e30. Scale the model down.");
}

/// The result's size for each group, once it is known to be allowed.
std::vector<double> requireRoom(std::span<const MeshGroup> groups, const SubdivideOptions& options)
{
    std::vector<double> counts;
    double total = 0;
    for (const MeshGroup& group : groups) {
        double& count = counts.emplace_back();
        for (const Mesh* mesh : group.meshes) {
            requireModestCoordinates(*mesh);
            count += forecastTriangles(*mesh, group, options);
            if (options.maxEdge)
                requireTrianglesSoFar(total + count, options.maxTriangles, "That longest edge");
        }
        total += count;
    }
    requireTriangles(total, options.maxTriangles, "Level " + std::to_string(options.level));
    return counts;
}

std::vector<Mesh> splitGroup(const MeshGroup& group, const SubdivideOptions& options, const JobControl& job)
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

void validate(const SubdivideOptions& options)
{
    if (options.level < 0)
        throw OptionError("The level must be 0 or more.");
    if (options.maxEdge && !(*options.maxEdge > 0))
        throw OptionError("The longest edge must be more than 0.");
    if (options.maxEdge && options.scheme == Scheme::Loop)
        throw OptionError("The loop scheme moves every vertex, so it cannot split long edges only. Use a level, or the "
                          "linear or curved scheme.");
}

Mesh subdivide(const Mesh& mesh, const SubdivideOptions& options, const JobControl& job)
{
    validate(options);
    validate(mesh);
    const MeshGroup group{.meshes = {&mesh}, .scale = glm::dvec3(1)};
    requireRoom({&group, 1}, options);
    if (mesh.triangles.empty())
        return mesh;
    return std::move(splitGroup(group, options, job)[0]);
}

Model subdivide(const Model& model, const SubdivideOptions& options, const JobControl& job)
{
    validate(options);
    validate(model, Validation::Geometry);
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
            splitGroup(groups[index], options, subJob(job, done / total, (done + counts[index]) / total));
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
