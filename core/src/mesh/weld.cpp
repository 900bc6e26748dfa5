#include "mesh/weld.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/faces.h"
#include "mesh/vertices.h"

#include <algorithm>
#include <set>

namespace tessera::inline meshes {
namespace {

std::pair<std::size_t, std::size_t> locate(const std::vector<std::size_t>& firstVertex, std::size_t vertex)
{
    const auto mesh = std::size_t(std::ranges::upper_bound(firstVertex, vertex) - firstVertex.begin()) - 1;
    return {mesh, vertex - firstVertex[mesh]};
}

std::uint64_t mixInfluences(std::uint64_t hash, const Mesh& mesh, std::size_t vertex)
{
    for (const Influence& influence : influencesOf(mesh, vertex))
        hash = mixFloat(hash + influence.bone, influence.weight);
    return hash;
}

} // namespace

glm::vec3 morphOffset(const Mesh& mesh, std::size_t target, std::size_t vertex)
{
    const Attribute* deltas = findDeltas(mesh, target, attribute::position);
    return deltas ? viewAs<glm::vec3>(deltas)[vertex] : glm::vec3(0);
}

std::size_t mostMorphTargets(MeshList meshes)
{
    std::size_t most = 0;
    for (const Mesh* mesh : meshes)
        most = std::max(most, mesh->morphTargets.size());
    return most;
}

WeldedSurface::WeldedSurface(MeshList meshes, Key key, Edges wanted)
{
    Buffer<glm::vec3> all;
    std::size_t faces = 0;
    const std::size_t targets = key == Key::AlsoMorphs ? mostMorphTargets(meshes) : 0;
    bool skinned = false;
    std::vector<const Attribute*> shells;
    for (const Mesh* mesh : meshes) {
        firstVertex.push_back(all.size());
        firstFace.push_back(faces);
        all.resize(all.size() + mesh->positions.size());
        std::ranges::copy(mesh->positions, all.data() + firstVertex.back());
        faces += mesh->triangles.size();
        shells.push_back(mesh->find(shellAttribute));
        skinned |= mesh->influencesPerVertex > 0;
    }
    const auto hash = [&](std::size_t vertex) {
        if (!skinned)
            return hashOf(all[vertex]);
        const auto [mesh, local] = locate(firstVertex, vertex);
        return mixInfluences(hashOf(all[vertex]), *meshes[mesh], local);
    };
    const auto moveAlike = [&](std::size_t first, std::size_t second) {
        const auto [meshA, a] = locate(firstVertex, first);
        const auto [meshB, b] = locate(firstVertex, second);
        if ((shells[meshA] ? shells[meshA]->values[a] : 0) != (shells[meshB] ? shells[meshB]->values[b] : 0))
            return false;
        for (std::size_t target = 0; target < targets; ++target) {
            if (morphOffset(*meshes[meshA], target, a) != morphOffset(*meshes[meshB], target, b))
                return false;
        }
        return std::ranges::equal(influencesOf(*meshes[meshA], a), influencesOf(*meshes[meshB], b));
    };
    places =
        groupEqual(all.size(), hash, [&](std::size_t a, std::size_t b) { return all[a] == all[b] && moveAlike(a, b); });

    positions.reserve(places.first.size());
    for (const std::uint32_t vertex : places.first)
        positions.push_back(all[vertex]);
    triangles.reserve(faces);
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
        const std::uint32_t* placeOf = places.groupOf.data() + firstVertex[mesh];
        for (const glm::uvec3& triangle : meshes[mesh]->triangles)
            triangles.push_back({placeOf[triangle.x], placeOf[triangle.y], placeOf[triangle.z]});
    }
    if (wanted == Edges::Skip)
        return;
    edges = findEdges(triangles);
    uses = findEdgeUses(triangles, edges);
}

WeldedSurface weldWithCreases(MeshList meshes, WeldedSurface::Edges edges)
{
    WeldedSurface welded(meshes, WeldedSurface::Key::AlsoMorphs, edges);
    welded.takeCreases(meshes);
    return welded;
}

void WeldedSurface::takeCreases(MeshList meshes)
{
    for (std::size_t member = 0; member < meshes.size(); ++member) {
        const Mesh& mesh = *meshes[member];
        const auto own = std::span(triangles).subspan(firstFace[member]);
        for (std::size_t halfEdge = 0; hasCreases(mesh) && halfEdge < 3 * mesh.triangles.size(); ++halfEdge)
            creases.raise(endsOf(own, halfEdge), mesh.sharpness[halfEdge / 3][int(halfEdge % 3)]);
        const Attribute* corners = mesh.find(attribute::vertexSharpness);
        for (std::size_t vertex = 0; corners && vertex < mesh.positions.size(); ++vertex) {
            const std::uint32_t place = places.groupOf[firstVertex[member] + vertex];
            creases.raise(place, place, corners->values[vertex * corners->components]);
        }
    }
}

float WeldedSurface::sharpnessOf(std::size_t edge) const
{
    return creases.empty() ? 0 : creases.at(endsOf(triangles, edges.first[edge]));
}

std::pair<std::size_t, std::size_t> WeldedSurface::origin(std::size_t vertex) const
{
    return locate(firstVertex, places.first[vertex]);
}

Buffer<glm::vec3> WeldedSurface::morphOffsets(MeshList meshes, std::size_t target) const
{
    Buffer<glm::vec3> offsets(positions.size());
    for (std::size_t vertex = 0; vertex < offsets.size(); ++vertex) {
        const auto [mesh, local] = origin(vertex);
        offsets[vertex] = morphOffset(*meshes[mesh], target, local);
    }
    return offsets;
}

std::vector<bool> WeldedSurface::marked(std::span<const glm::vec3> spots) const
{
    std::set<std::array<float, 3>> wanted;
    for (const glm::vec3& spot : spots)
        wanted.insert({spot.x, spot.y, spot.z});
    std::vector<bool> marks(positions.size());
    for (std::size_t vertex = 0; !wanted.empty() && vertex < marks.size(); ++vertex)
        marks[vertex] = wanted.contains({positions[vertex].x, positions[vertex].y, positions[vertex].z});
    return marks;
}

Mesh mergeEqualVertices(const Mesh& mesh, const JobControl& job)
{
    std::vector<const Attribute*> arrays;
    for (const Attribute& attribute : mesh.attributes)
        arrays.push_back(&attribute);
    for (const MorphTarget& target : mesh.morphTargets) {
        for (const Attribute& deltas : target.deltas)
            arrays.push_back(&deltas);
    }
    const auto valuesOf = [](const Attribute* array, std::size_t vertex) {
        return std::span(array->values).subspan(vertex * array->components, array->components);
    };
    Buffer<std::uint64_t> hashes(mesh.positions.size());
    parallelForEach(hashes.size(), withoutProgress(job), [&](std::size_t vertex) {
        std::uint64_t mixed = hashOf(mesh.positions[vertex]);
        for (const Attribute& attribute : mesh.attributes) {
            for (const float value : valuesOf(&attribute, vertex))
                mixed = mixFloat(mixed, value);
        }
        hashes[vertex] = mixInfluences(mixed, mesh, vertex);
    });
    const auto areEqual = [&](std::size_t a, std::size_t b) {
        const auto agree = [&](const Attribute* array) {
            return std::ranges::equal(valuesOf(array, a), valuesOf(array, b));
        };
        return mesh.positions[a] == mesh.positions[b] && std::ranges::all_of(arrays, agree) &&
               std::ranges::equal(influencesOf(mesh, a), influencesOf(mesh, b));
    };
    const auto hash = [&](std::size_t vertex) { return hashes[vertex]; };
    const Groups groups = groupEqual(hashes.size(), hash, areEqual, job);
    Mesh merged = gatherVertices(mesh, groups.first);
    merged.triangles.resize(mesh.triangles.size());
    parallelForEach(mesh.triangles.size(), withoutProgress(job), [&](std::size_t index) {
        const glm::uvec3 triangle = mesh.triangles[index];
        merged.triangles[index] = {groups.groupOf[triangle.x], groups.groupOf[triangle.y], groups.groupOf[triangle.z]};
    });
    copyFaceMarks(mesh, merged);
    return merged;
}

} // namespace tessera::inline meshes
