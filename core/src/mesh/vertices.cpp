#include "mesh/vertices.h"

#include <tessera/error.h>

#include <algorithm>

namespace tessera {
namespace {

template <class T>
Buffer<T> gather(const Buffer<T>& values, std::size_t width, std::span<const std::uint32_t> vertices)
{
    Buffer<T> gathered(vertices.size() * width);
    for (std::size_t index = 0; index < vertices.size(); ++index)
        std::copy_n(values.data() + vertices[index] * width, width, gathered.data() + index * width);
    return gathered;
}

std::vector<Attribute> gather(const std::vector<Attribute>& attributes, std::span<const std::uint32_t> vertices)
{
    std::vector<Attribute> gathered;
    gathered.reserve(attributes.size());
    for (const Attribute& attribute : attributes)
        gathered.push_back(
            {attribute.name, attribute.components, gather(attribute.values, attribute.components, vertices)});
    return gathered;
}

} // namespace

Mesh gatherVertices(const Mesh& mesh, std::span<const std::uint32_t> vertices)
{
    Mesh result{.positions = gather(mesh.positions, 1, vertices),
                .attributes = gather(mesh.attributes, vertices),
                .influences = gather(mesh.influences, mesh.influencesPerVertex, vertices),
                .influencesPerVertex = mesh.influencesPerVertex};
    for (const MorphTarget& target : mesh.morphTargets)
        result.morphTargets.push_back({gather(target.deltas, vertices)});
    return result;
}

Mesh extractTriangles(const Mesh& mesh, std::span<const glm::uvec3> triangles)
{
    Buffer<std::uint32_t> renumbered(mesh.positions.size(), 0);
    for (const glm::uvec3& triangle : triangles)
        renumbered[triangle.x] = renumbered[triangle.y] = renumbered[triangle.z] = 1;
    Buffer<std::uint32_t> kept;
    for (std::uint32_t vertex = 0; vertex < renumbered.size(); ++vertex) {
        if (renumbered[vertex] != 0) {
            renumbered[vertex] = std::uint32_t(kept.size());
            kept.push_back(vertex);
        }
    }
    Mesh result = gatherVertices(mesh, kept);
    result.triangles.reserve(triangles.size());
    for (const glm::uvec3& triangle : triangles)
        result.triangles.push_back({renumbered[triangle.x], renumbered[triangle.y], renumbered[triangle.z]});
    return result;
}

void checkMesh(const Mesh& mesh)
{
    const std::size_t vertices = mesh.positions.size();
    const auto requireFit = [&](const Attribute& array, std::size_t tangentComponents) {
        const bool isVector = array.name == attribute::position || array.name == attribute::normal;
        const std::size_t wanted = isVector                           ? 3
                                   : array.name == attribute::tangent ? tangentComponents
                                                                      : array.components;
        if (array.components != wanted || array.values.size() != vertices * wanted)
            throw OptionError("The mesh's " + array.name +
                              " does not have the right number of values for its vertices.");
    };
    for (const Attribute& attribute : mesh.attributes)
        requireFit(attribute, 4);
    for (const MorphTarget& target : mesh.morphTargets) {
        for (const Attribute& deltas : target.deltas)
            requireFit(deltas, 3);
    }
    if (mesh.influences.size() != vertices * mesh.influencesPerVertex)
        throw OptionError("The mesh does not have the right number of influences for its vertices.");
    if (std::ranges::any_of(mesh.triangles, [&](const glm::uvec3& t) { return std::max({t.x, t.y, t.z}) >= vertices; }))
        throw OptionError("A triangle of the mesh has an index that is out of range.");
    const auto isModest = [](const glm::vec3& position) {
        return glm::all(glm::lessThan(glm::abs(position), glm::vec3(1e30F)));
    };
    if (!std::ranges::all_of(mesh.positions, isModest))
        throw LimitError("A coordinate passes the limit of 1e30. Scale the model down.");
}

std::size_t morphTargetCount(const Shape& shape)
{
    std::size_t count = 0;
    for (const Primitive& primitive : shape.primitives)
        count = std::max(count, primitive.mesh.morphTargets.size());
    return count;
}

MeshCounts countMeshes(const Model& model)
{
    MeshCounts counts;
    for (const Shape& shape : model.shapes) {
        for (const Primitive& primitive : shape.primitives) {
            counts.triangles += primitive.mesh.triangles.size();
            counts.vertices += primitive.mesh.positions.size();
        }
    }
    return counts;
}

} // namespace tessera
