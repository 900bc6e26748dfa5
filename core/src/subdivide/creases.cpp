#include "subdivide/creases.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/normals.h"

#include <algorithm>

namespace tessera {
namespace {

/// Stores a value for the start of each side, from `first` on, at that side's vertex.
void scatterCorners(const Mesh& mesh, const glm::vec3* first, Attribute& attribute)
{
    const std::span<glm::vec3> values = editAs<glm::vec3>(attribute);
    for (std::size_t side = 0; side < 3 * mesh.triangles.size(); ++side)
        values[startOf(mesh.triangles, side)] = first[side];
}

void replaceNormals(Mesh& mesh, const glm::vec3* corners)
{
    std::erase_if(mesh.attributes, [](const Attribute& old) { return old.name == attribute::normal; });
    mesh = withCornerNormals(mesh, {corners, 3 * mesh.triangles.size()});
    if (Attribute* tangents = mesh.find(attribute::tangent)) {
        const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
        const std::span<glm::vec4> values = editAs<glm::vec4>(*tangents);
        std::ranges::transform(values, normals, values.begin(), squaredTangent);
    }
}

Attribute* morphedNormals(Mesh& mesh, std::size_t target)
{
    return target < mesh.morphTargets.size() ? mesh.morphTargets[target].find(attribute::normal) : nullptr;
}

/// `meshes` are copies of the group's.
void creaseGroup(const MeshGroup& group, std::span<Mesh* const> meshes, double creaseAngle, const JobControl& job)
{
    const WeldedSurface surface(group.meshes);
    const Buffer<glm::vec3> normals = guessCornerNormals(surface, creaseAngle);
    for (std::size_t member = 0; member < meshes.size(); ++member) {
        if (meshes[member]->find(attribute::normal))
            replaceNormals(*meshes[member], &normals[3 * surface.firstFace[member]]);
    }
    for (std::size_t target = 0; target < mostMorphTargets(group.meshes); ++target) {
        checkpoint(job, 0);
        if (std::ranges::none_of(meshes, [&](Mesh* mesh) { return morphedNormals(*mesh, target); }))
            continue;
        Buffer<glm::vec3> morphed = surface.morphOffsets(group.meshes, target);
        std::ranges::transform(morphed, surface.positions, morphed.begin(), std::plus());
        Buffer<glm::vec3> turns = guessCornerNormals(surface, creaseAngle, morphed);
        std::ranges::transform(turns, normals, turns.begin(), std::minus());
        for (std::size_t member = 0; member < meshes.size(); ++member) {
            if (Attribute* deltas = morphedNormals(*meshes[member], target))
                scatterCorners(*meshes[member], &turns[3 * surface.firstFace[member]], *deltas);
        }
    }
    // A flat-shaded mesh has a vertex for each corner, and most of them are now alike.
    for (Mesh* mesh : meshes) {
        if (mesh->find(attribute::normal))
            *mesh = mergeEqualVertices(*mesh);
    }
}

} // namespace

Model withCreases(const Model& model, std::span<const MeshGroup> groups, double creaseAngle, const JobControl& job)
{
    Model creased = model;
    for (const MeshGroup& group : groups) {
        checkpoint(job, 0);
        std::vector<Mesh*> meshes;
        meshes.reserve(group.members.size());
        for (const auto& [shape, primitive] : group.members)
            meshes.push_back(&creased.shapes[shape].primitives[primitive].mesh);
        creaseGroup(group, meshes, creaseAngle, job);
    }
    return creased;
}

} // namespace tessera
