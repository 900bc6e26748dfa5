#include "subdivide/relief/relief_normals.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/disjoint_sets.h"
#include "mesh/faces.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <algorithm>

namespace tessera::inline subdivision {
namespace {

/// A vector, turned as one unit vector is turned onto another by the shortest way.
glm::vec3 turnedAs(const glm::vec3& vector, const glm::vec3& from, const glm::vec3& to)
{
    const float cosine = glm::dot(from, to);
    if (cosine < -0.999F)
        return -vector;
    const glm::vec3 axis = glm::cross(from, to);
    return vector * cosine + glm::cross(axis, vector) + axis * (glm::dot(axis, vector) / (1 + cosine));
}

/// The triangles of several meshes, over vertices that are one where position and normal are.
struct ShadedSurface {
    ShadedSurface(std::span<Mesh* const> meshes, std::span<const glm::vec3> before)
    {
        Buffer<glm::vec3> normals;
        for (const Mesh* mesh : meshes) {
            const auto own = viewAs<glm::vec3>(mesh->find(attribute::normal));
            const std::size_t first = normals.size();
            std::ranges::copy(own, std::back_inserter(normals));
            normals.resize(first + mesh->positions.size(), glm::vec3(0));
            if (!own.empty())
                addTriangles(*mesh, before.subspan(first), std::uint32_t(first));
        }
        const Groups alike = groupEqual(
            before.size(), [&](std::size_t vertex) { return hashOf(before[vertex]); },
            [&](std::size_t a, std::size_t b) {
                return before[a] == before[b] && glm::dot(normals[a], normals[b]) > 0.99999F;
            });
        for (glm::uvec3& triangle : triangles)
            triangle = {alike.groupOf[triangle.x], alike.groupOf[triangle.y], alike.groupOf[triangle.z]};
    }

    void addTriangles(const Mesh& mesh, std::span<const glm::vec3> before, std::uint32_t firstVertex)
    {
        const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
        for (const glm::uvec3& triangle : mesh.triangles) {
            triangles.push_back(triangle + firstVertex);
            const glm::vec3 level = unitOrZero(areaNormal(before, triangle));
            const glm::dvec3 area = areaNormal(mesh.positions, triangle);
            areas.push_back(level == glm::vec3(0) ? 0 : glm::length(area));
            for (int k = 0; k < 3; ++k) {
                const glm::vec3 normal = normals[triangle[k]];
                // Some files have their normals on the clockwise side.
                const float facing = glm::dot(level, normal) < 0 ? -1 : 1;
                turned.push_back(turnedAs(glm::vec3(unitOrZero(area)) * facing, level * facing, normal));
            }
        }
    }

    Buffer<glm::uvec3> triangles;
    Buffer<double> areas;
    /// For each corner: the normal that its triangle alone would give it.
    Buffer<glm::vec3> turned;
};

/// For each corner; 0 where nothing has any area. Large triangles weigh most, or the slope at the foot of a
/// stud would shade the whole flat beside it.
Buffer<glm::vec3> averageOverFans(const ShadedSurface& surface, double creaseAngle)
{
    const double leastCosine = std::cos(glm::radians(creaseAngle)) - 1e-6;
    const Groups edges = findEdges(surface.triangles);
    DisjointSets fans(surface.turned.size());
    for (std::size_t halfEdge = 0; halfEdge < surface.turned.size(); ++halfEdge) {
        const std::size_t other = edges.first[edges.groupOf[halfEdge]];
        const bool runsAlike = startOf(surface.triangles, halfEdge) == startOf(surface.triangles, other);
        const std::size_t atStart = runsAlike ? other : nextHalfEdge(other);
        if (glm::dot(surface.turned[halfEdge], surface.turned[atStart]) >= leastCosine) {
            fans.join(halfEdge, atStart);
            fans.join(nextHalfEdge(halfEdge), runsAlike ? nextHalfEdge(other) : other);
        }
    }
    const double largest = std::max(std::ranges::max(surface.areas), DBL_MIN);
    Buffer<glm::vec3> sums(surface.turned.size(), glm::vec3(0));
    for (std::size_t halfEdge = 0; halfEdge < sums.size(); ++halfEdge)
        sums[fans.leader(halfEdge)] += surface.turned[halfEdge] * float(surface.areas[halfEdge / 3] / largest);
    Buffer<glm::vec3> normals(sums.size());
    for (std::size_t halfEdge = 0; halfEdge < sums.size(); ++halfEdge)
        normals[halfEdge] = unitOr(sums[fans.leader(halfEdge)], glm::vec3(0));
    return normals;
}

void turnDirections(Mesh& mesh, std::span<const glm::vec3> wanted)
{
    const std::span<glm::vec3> normals = editAs<glm::vec3>(*mesh.find(attribute::normal));
    for (MorphTarget& target : mesh.morphTargets) {
        Attribute* deltas = target.find(attribute::normal);
        for (std::size_t vertex = 0; deltas && vertex < wanted.size(); ++vertex) {
            glm::vec3& delta = editAs<glm::vec3>(*deltas)[vertex];
            const glm::vec3 normal = normals[vertex];
            if (wanted[vertex] != glm::vec3(0) && delta != glm::vec3(0))
                delta = turnedAs(wanted[vertex], normal, unitOr(normal + delta, normal)) - wanted[vertex];
        }
    }
    Attribute* tangents = mesh.find(attribute::tangent);
    for (std::size_t vertex = 0; vertex < wanted.size(); ++vertex) {
        if (wanted[vertex] == glm::vec3(0))
            continue;
        if (tangents) {
            glm::vec4& tangent = editAs<glm::vec4>(*tangents)[vertex];
            tangent = squaredTangent({turnedAs(tangent, normals[vertex], wanted[vertex]), tangent.w}, wanted[vertex]);
        }
        normals[vertex] = wanted[vertex];
    }
}

} // namespace

void followRelief(std::span<Mesh* const> meshes, std::span<const glm::vec3> before, double creaseAngle,
                  const JobControl& job)
{
    if (std::ranges::none_of(meshes, hasNormals))
        return;
    const Buffer<glm::vec3> ofCorners = averageOverFans(ShadedSurface(meshes, before), creaseAngle);
    std::span<const glm::vec3> rest = ofCorners;
    for (Mesh* mesh : meshes) {
        checkpoint(job, 0);
        if (!hasNormals(mesh))
            continue;
        const Buffer<glm::vec3> normals =
            splitVertices(*mesh, glm::vec3(0), [&](std::size_t corner) { return rest[corner]; });
        turnDirections(*mesh, normals);
        rest = rest.subspan(3 * mesh->triangles.size());
    }
}

} // namespace tessera::inline subdivision
