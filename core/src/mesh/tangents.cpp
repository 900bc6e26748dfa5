// Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008. A corner's tangent is the mean direction of U, weighted
// by angle, over the triangles around its vertex that join it edge to edge and are mirrored alike.

#include <tessera/tangents.h>

#include "base/attribute_view.h"
#include "mesh/disjoint_sets.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

namespace tessera {
namespace {

struct FaceTangent {
    /// The direction in which U grows.
    glm::dvec3 direction{0};
    /// As a tangent's w, or 0 while it is not known, as for a triangle without area in the image.
    int handedness = 0;
};

FaceTangent tangentOfFace(const Mesh& mesh, std::span<const glm::vec2> texCoords, const glm::uvec3& corners)
{
    const glm::dvec2 first = glm::dvec2(texCoords[corners.y]) - glm::dvec2(texCoords[corners.x]);
    const glm::dvec2 second = glm::dvec2(texCoords[corners.z]) - glm::dvec2(texCoords[corners.x]);
    const double area = first.x * second.y - first.y * second.x;
    if (!(std::abs(area) > 0))
        return {};
    const glm::dvec3 origin = mesh.positions[corners.x];
    const glm::dvec3 alongU = (glm::dvec3(mesh.positions[corners.y]) - origin) * second.y -
                              (glm::dvec3(mesh.positions[corners.z]) - origin) * first.y;
    // V runs down the image, and the map's green up it.
    return {unitOrZero(alongU * glm::sign(area)), area < 0 ? 1 : -1};
}

/// The triangles again, with one number for all vertices that have the same position, normal and coordinates.
Buffer<glm::uvec3> weldForTangents(const Mesh& mesh, std::span<const glm::vec3> normals,
                                   std::span<const glm::vec2> texCoords)
{
    const Groups alike = groupEqual(
        normals.size(),
        [&](std::size_t vertex) {
            return hashOf({texCoords[vertex], 0}, hashOf(normals[vertex], hashOf(mesh.positions[vertex])));
        },
        [&](std::size_t a, std::size_t b) {
            return mesh.positions[a] == mesh.positions[b] && normals[a] == normals[b] && texCoords[a] == texCoords[b];
        });
    Buffer<glm::uvec3> triangles = mesh.triangles;
    for (glm::uvec3& corners : triangles)
        corners = {alike.groupOf[corners.x], alike.groupOf[corners.y], alike.groupOf[corners.z]};
    return triangles;
}

DisjointSets joinMirroredAlike(std::span<const glm::uvec3> triangles, std::span<FaceTangent> faces)
{
    DisjointSets fans(3 * triangles.size());
    for (const EdgeUse& use : findEdgeUses(triangles, findEdges(triangles))) {
        const auto [one, other] = use.halfEdges;
        if (use.count < 2 || startOf(triangles, one) == startOf(triangles, other))
            continue;
        int& first = faces[one / 3].handedness;
        int& second = faces[other / 3].handedness;
        if (first * second < 0)
            continue;
        first = second = first != 0 ? first : second;
        fans.join(one, nextHalfEdge(other));
        fans.join(other, nextHalfEdge(one));
    }
    return fans;
}

} // namespace

void addTangents(Mesh& mesh, int texCoordSet)
{
    validate(mesh);
    const auto normals = viewAs<glm::vec3>(mesh.find(attribute::normal));
    const std::span<const glm::vec2> texCoords = texCoordsOf(mesh, texCoordSet);
    if (normals.size() != mesh.positions.size() || texCoords.size() != mesh.positions.size())
        throw OptionError("Tangents need normals and texture coordinates.");
    std::vector<FaceTangent> faces;
    for (const glm::uvec3& corners : mesh.triangles)
        faces.push_back(tangentOfFace(mesh, texCoords, corners));
    DisjointSets fans = joinMirroredAlike(weldForTangents(mesh, normals, texCoords), faces);

    std::vector<glm::dvec3> sums(3 * faces.size(), glm::dvec3(0));
    for (std::size_t corner = 0; corner < sums.size(); ++corner) {
        const std::uint32_t vertex = startOf(mesh.triangles, corner);
        const glm::dvec3 normal = unitOrZero(normals[vertex]);
        const auto flattened = [&](const glm::dvec3& vector) { return vector - normal * glm::dot(normal, vector); };
        const auto towards = [&](std::size_t other) {
            return flattened(glm::dvec3(mesh.positions[startOf(mesh.triangles, other)]) -
                             glm::dvec3(mesh.positions[vertex]));
        };
        sums[fans.leader(corner)] += unitOrZero(flattened(faces[corner / 3].direction)) *
                                     angleBetween(towards(nextHalfEdge(corner)), towards(previousHalfEdge(corner)));
    }
    Buffer<glm::vec4> tangents(sums.size());
    for (std::size_t corner = 0; corner < sums.size(); ++corner)
        tangents[corner] = squaredTangent({sums[fans.leader(corner)], faces[corner / 3].handedness < 0 ? -1 : 1},
                                          unitOr(normals[startOf(mesh.triangles, corner)], {0, 1, 0}));
    if (!mesh.find(attribute::tangent))
        std::ranges::fill(addAttribute<glm::vec4>(mesh, attribute::tangent), glm::vec4(1, 0, 0, 1));
    setAtCorners(mesh, attribute::tangent, {reinterpret_cast<const float*>(tangents.data()), 4 * tangents.size()});
}

} // namespace tessera
