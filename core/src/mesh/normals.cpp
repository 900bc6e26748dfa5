#include "mesh/normals.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/faces.h"
#include "mesh/twin_faces.h"
#include "mesh/vertices.h"

#include <cassert>

namespace tessera::inline meshes {
namespace {

constexpr glm::vec3 up(0, 1, 0);

bool isUnit(const glm::vec3& vector)
{
    return std::abs(glm::dot(vector, vector) - 1) < 1e-4F;
}

Buffer<glm::vec3> averageOverSmoothFans(const WeldedSurface& surface, double creaseAngle,
                                        std::span<const glm::vec3> positions, const JobControl& job)
{
    const std::span<const glm::uvec3> triangles = surface.triangles;
    const Buffer<glm::vec3> faceNormals = findFaceNormals(triangles, positions, job);
    const bool isMorphed = positions.data() != surface.positions.data();
    const std::vector<bool> isFold =
        isMorphed ? findFolds(surface, findFaceNormals(triangles, surface.positions, {.threads = 1}), creaseAngle)
                  : findFolds(surface, faceNormals, creaseAngle);
    DisjointSets fans(3 * triangles.size());
    for (std::size_t edge = 0; edge < surface.uses.size(); ++edge) {
        const auto [a, b] = surface.uses[edge].halfEdges;
        if (surface.uses[edge].isInner(triangles) && !isFold[edge] && surface.sharpnessOf(edge) < infinitelySharp) {
            fans.join(a, nextHalfEdge(b));
            fans.join(b, nextHalfEdge(a));
        }
    }
    Buffer<glm::vec3> normals(3 * triangles.size());
    parallelForEach(normals.size(), job, [&](std::size_t corner) {
        normals[corner] = faceNormals[corner / 3] * float(cornerAngle(positions, triangles, corner));
    });
    Buffer<std::uint32_t> leaders(normals.size());
    Buffer<glm::vec3> sums(normals.size(), glm::vec3(0));
    for (std::size_t corner = 0; corner < sums.size(); ++corner)
        sums[leaders[corner] = fans.leader(corner)] += normals[corner];
    parallelForEach(normals.size(), job,
                    [&](std::size_t corner) { normals[corner] = unitOr(sums[leaders[corner]], up); });
    return normals;
}

} // namespace

Buffer<glm::vec3> findFaceNormals(std::span<const glm::uvec3> triangles, std::span<const glm::vec3> positions,
                                  const JobControl& job)
{
    Buffer<glm::vec3> normals(triangles.size());
    parallelForEach(triangles.size(), job,
                    [&](std::size_t face) { normals[face] = unitOrZero(areaNormal(positions, triangles[face])); });
    return normals;
}

std::vector<bool> findFolds(const WeldedSurface& surface, std::span<const glm::vec3> faceNormals, double degrees)
{
    // A fold of just that angle, such as a box's 90°, is smooth however it is rounded.
    const double sharpest = std::cos(glm::radians(degrees)) - 1e-6;
    std::vector<bool> isFold(surface.uses.size());
    for (std::size_t edge = 0; edge < isFold.size(); ++edge) {
        const EdgeUse& use = surface.uses[edge];
        isFold[edge] = use.isInner(surface.triangles) &&
                       glm::dot(faceNormals[use.halfEdges[0] / 3], faceNormals[use.halfEdges[1] / 3]) < sharpest;
    }
    return isFold;
}

Buffer<glm::vec3> guessCornerNormals(const WeldedSurface& surface, double creaseAngle,
                                     std::span<const glm::vec3> morphed, const JobControl& job)
{
    const std::span<const glm::vec3> positions = morphed.empty() ? surface.positions : morphed;
    const std::optional<SingleSidedSurface> single = mergeTwinFaces(surface);
    if (!single)
        return averageOverSmoothFans(surface, creaseAngle, positions, job);
    const Buffer<glm::vec3> front = averageOverSmoothFans(single->surface, creaseAngle, positions, job);
    Buffer<glm::vec3> normals;
    for (std::size_t face = 0; face < surface.triangles.size(); ++face) {
        const std::size_t twin = single->faceOf[face];
        const float sign = areWoundAlike(single->surface.triangles[twin], surface.triangles[face]) ? 1 : -1;
        for (int k = 0; k < 3; ++k)
            normals.push_back(sign *
                              front[3 * twin + cornerOf(single->surface.triangles[twin], surface.triangles[face][k])]);
    }
    return normals;
}

Buffer<glm::vec3> cornerNormalsOf(MeshList meshes, const WeldedSurface& surface, const JobControl& job)
{
    const bool allGiven = std::ranges::all_of(meshes, hasNormals);
    Buffer<glm::vec3> normals = allGiven ? Buffer<glm::vec3>(3 * surface.triangles.size())
                                         : guessCornerNormals(surface, usualCreaseAngle, {}, job);
    for (std::size_t index = 0; index < meshes.size(); ++index) {
        const Mesh& mesh = *meshes[index];
        const auto given = viewAs<glm::vec3>(mesh.find(attribute::normal));
        parallelForEach(given.empty() ? 0 : 3 * mesh.triangles.size(), job, [&](std::size_t corner) {
            normals[3 * surface.firstFace[index] + corner] =
                unitOr(given[startOf(mesh.triangles, corner)], glm::vec3(0));
        });
    }
    return normals;
}

Mesh withCornerNormals(const Mesh& mesh, std::span<const glm::vec3> normals)
{
    assert(normals.size() == 3 * mesh.triangles.size());
    const auto vertexOf = [&](std::size_t corner) { return startOf(mesh.triangles, corner); };
    const Groups copies = groupEqual(
        normals.size(), [&](std::size_t corner) { return mixHash(hashOf(normals[corner]), vertexOf(corner)); },
        [&](std::size_t a, std::size_t b) { return vertexOf(a) == vertexOf(b) && normals[a] == normals[b]; });
    Buffer<std::uint32_t> vertices;
    for (const std::uint32_t corner : copies.first)
        vertices.push_back(vertexOf(corner));
    Mesh result = gatherVertices(mesh, vertices);
    const std::span<glm::vec3> added = addAttribute<glm::vec3>(result, attribute::normal);
    for (std::size_t vertex = 0; vertex < added.size(); ++vertex)
        added[vertex] = normals[copies.first[vertex]];
    for (std::size_t corner = 0; corner < normals.size(); corner += 3)
        result.triangles.push_back({copies.groupOf[corner], copies.groupOf[corner + 1], copies.groupOf[corner + 2]});
    copyFaceMarks(mesh, result);
    return result;
}

Mesh withGuessedNormals(const Mesh& mesh)
{
    return withCornerNormals(mesh, guessCornerNormals(WeldedSurface(std::array{&mesh})));
}

void repairDirections(Mesh& mesh)
{
    Attribute* normals = mesh.find(attribute::normal);
    if (normals) {
        std::vector<glm::dvec3> sums;
        const std::span<glm::vec3> values = editAs<glm::vec3>(*normals);
        for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
            if (values[vertex] == glm::vec3(0) && sums.empty()) {
                sums.resize(values.size(), glm::dvec3(0));
                for (std::size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner)
                    sums[startOf(mesh.triangles, corner)] += areaNormal(mesh.positions, mesh.triangles[corner / 3]);
            }
            if (!isUnit(values[vertex]))
                values[vertex] =
                    unitOr(values[vertex] == glm::vec3(0) ? glm::vec3(unitOrZero(sums[vertex])) : values[vertex], up);
        }
    }
    if (Attribute* tangents = mesh.find(attribute::tangent)) {
        const std::span<glm::vec4> values = editAs<glm::vec4>(*tangents);
        for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
            glm::vec4& tangent = values[vertex];
            if (!isUnit(tangent))
                tangent = squaredTangent(tangent, normals ? viewAs<glm::vec3>(normals)[vertex] : up);
            tangent.w = tangent.w < 0 ? -1 : 1;
        }
    }
}

glm::vec4 squaredTangent(const glm::vec4& tangent, const glm::vec3& normal)
{
    const glm::vec3 along = unitOr(tangent, normal);
    const glm::vec3 flat = along - normal * glm::dot(normal, along);
    const glm::vec3 any = glm::cross(normal, std::abs(normal.y) < 0.9F ? up : glm::vec3(1, 0, 0));
    return {unitOr(glm::dot(flat, flat) > 1e-8F ? flat : any, up), tangent.w};
}

void squareTangents(Mesh& mesh)
{
    if (Attribute* tangents = mesh.find(attribute::tangent)) {
        const std::span<glm::vec4> values = editAs<glm::vec4>(*tangents);
        std::ranges::transform(values, viewAs<glm::vec3>(mesh.find(attribute::normal)), values.begin(), squaredTangent);
    }
}

} // namespace tessera::inline meshes
