#include "mesh/vertices.h"

#include "base/attribute_view.h"
#include "base/buffers.h"
#include "mesh/edges.h"
#include "mesh/faces.h"
#include "mesh/mesh_faults.h"

#include <tessera/error.h>

#include <algorithm>
#include <cassert>

namespace tessera {
namespace {

template <class T>
Buffer<T> gather(const Buffer<T>& values, std::size_t width, std::span<const std::uint32_t> vertices)
{
    Buffer<T> gathered(vertices.size() * width);
    // Most come in runs, which are copied whole.
    for (std::size_t first = 0, end = 0; first < vertices.size(); first = end) {
        while (++end < vertices.size() && vertices[end] == vertices[end - 1] + 1) {
        }
        std::copy_n(values.data() + vertices[first] * width, (end - first) * width, gathered.data() + first * width);
    }
    return gathered;
}

std::vector<Attribute> gather(const std::vector<Attribute>& attributes, std::span<const std::uint32_t> vertices)
{
    std::vector<Attribute> gathered;
    gathered.reserve(attributes.size());
    for (const Attribute& attribute : attributes)
        gathered.push_back({attribute.name, attribute.components,
                            gather(attribute.values, attribute.components, vertices), attribute.isDiscrete});
    return gathered;
}

} // namespace

std::span<const glm::vec2> meshes::texCoordsOf(const Mesh& mesh, int set)
{
    const Attribute* found = mesh.find("TEXCOORD_" + std::to_string(set));
    return viewAs<glm::vec2>(found && found->components == 2 ? found : nullptr);
}

std::span<glm::vec3> meshes::positionDeltasOf(Mesh& mesh, std::size_t target)
{
    mesh.morphTargets.resize(std::max(mesh.morphTargets.size(), target + 1));
    MorphTarget& own = mesh.morphTargets[target];
    if (!own.find(attribute::position))
        own.deltas.push_back({std::string(attribute::position), 3, Buffer<float>(3 * mesh.positions.size(), 0)});
    return editAs<glm::vec3>(*own.find(attribute::position));
}

std::vector<Attribute> meshes::copyOf(const std::vector<Attribute>& attributes, const JobControl& job)
{
    std::vector<Attribute> copies;
    copies.reserve(attributes.size());
    for (const auto& [name, components, values, isDiscrete] : attributes)
        copies.push_back({name, components, copyOf(values, job), isDiscrete});
    return copies;
}

Mesh meshes::copyOf(const Mesh& mesh, const JobControl& job)
{
    // This stops compiling if a Mesh gains a member.
    const auto& [positions, triangles, attributes, morphTargets, influences, places, polygonSizes, sharpness] = mesh;
    Mesh copy{.positions = copyOf(positions, job),
              .triangles = copyOf(triangles, job),
              .attributes = copyOf(attributes, job),
              .influences = copyOf(influences, job),
              .influencesPerVertex = places,
              .polygonSizes = copyOf(polygonSizes, job),
              .sharpness = copyOf(sharpness, job)};
    for (const auto& [deltas, name] : morphTargets)
        copy.morphTargets.push_back({copyOf(deltas, job), name});
    return copy;
}

Mesh meshes::gatherVertices(const Mesh& mesh, std::span<const std::uint32_t> vertices)
{
    assert(vertices.empty() || std::ranges::max(vertices) < mesh.positions.size());
    Mesh result{.positions = gather(mesh.positions, 1, vertices),
                .attributes = gather(mesh.attributes, vertices),
                .influences = gather(mesh.influences, mesh.influencesPerVertex, vertices),
                .influencesPerVertex = mesh.influencesPerVertex};
    for (const MorphTarget& target : mesh.morphTargets)
        result.morphTargets.push_back({gather(target.deltas, vertices), target.name});
    return result;
}

void meshes::setAtCorners(Mesh& mesh, std::string_view name, std::span<const float> values)
{
    const std::size_t width = mesh.find(name)->components;
    const auto valueAt = [&](std::size_t corner) { return values.subspan(corner * width, width); };
    const auto vertexAt = [&](std::size_t corner) { return startOf(mesh.triangles, corner); };
    const Groups copies = groupEqual(
        3 * mesh.triangles.size(),
        [&](std::size_t corner) {
            return std::accumulate(valueAt(corner).begin(), valueAt(corner).end(), mixHash(0, vertexAt(corner)),
                                   mixFloat);
        },
        [&](std::size_t a, std::size_t b) {
            return vertexAt(a) == vertexAt(b) && std::ranges::equal(valueAt(a), valueAt(b));
        });
    Buffer<std::uint32_t> originals = identityMap(mesh.positions.size());
    Buffer<std::uint32_t> numbers;
    std::vector<bool> isTaken(originals.size());
    for (const std::uint32_t corner : copies.first) {
        numbers.push_back(isTaken[vertexAt(corner)] ? std::uint32_t(originals.size()) : vertexAt(corner));
        if (isTaken[vertexAt(corner)])
            originals.push_back(vertexAt(corner));
        isTaken[vertexAt(corner)] = true;
    }
    Mesh result = gatherVertices(mesh, originals);
    float* written = result.find(name)->values.data();
    for (std::size_t copy = 0; copy < numbers.size(); ++copy)
        std::ranges::copy(valueAt(copies.first[copy]), written + numbers[copy] * width);
    for (std::size_t corner = 0; corner < copies.groupOf.size(); corner += 3)
        result.triangles.push_back({numbers[copies.groupOf[corner]], numbers[copies.groupOf[corner + 1]],
                                    numbers[copies.groupOf[corner + 2]]});
    copyFaceMarks(mesh, result);
    mesh = std::move(result);
}

Mesh extractTriangles(const Mesh& mesh, std::span<const glm::uvec3> triangles)
{
    validate(mesh);
    if (!indicesAreBelow(triangles, mesh.positions.size()))
        throw OptionError("A triangle to extract has an index that is out of range.");
    Mesh extracted = withTriangles(mesh, triangles);
    if (std::ranges::equal(triangles, mesh.triangles))
        copyFaceMarks(mesh, extracted);
    return extracted;
}

Mesh meshes::withTriangles(const Mesh& mesh, std::span<const glm::uvec3> triangles, std::size_t alwaysKept)
{
    Buffer<std::uint32_t> renumbered(mesh.positions.size(), 0);
    for (const glm::uvec3& triangle : triangles)
        renumbered[triangle.x] = renumbered[triangle.y] = renumbered[triangle.z] = 1;
    Buffer<std::uint32_t> kept;
    for (std::uint32_t vertex = 0; vertex < renumbered.size(); ++vertex) {
        if (vertex < alwaysKept || renumbered[vertex] != 0) {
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

} // namespace tessera
