#include "unwrap/cut_surface.h"

#include "base/attribute_view.h"
#include "base/parallel.h"
#include "mesh/normals.h"
#include "mesh/triangle_tree.h"

namespace tessera::inline unwrapping {
namespace {

/// For each face, about how much of the sky it sees. What is below counts half.
Buffer<float> findOpenness(const CutSurface& surface, std::span<const glm::vec3> normals, const JobControl& job)
{
    const TriangleTree tree(surface.positions, surface.triangles, job);
    Buffer<float> openness(normals.size());
    const auto lookAround = [&](std::size_t face) {
        const glm::vec3 middle = surface.cornersOf(face) * glm::dvec3(1.0 / 3);
        glm::vec2 sums(0, 1e-6F);
        for (int corner = 0; corner < 8; ++corner) {
            const glm::vec3 direction =
                normals[face] + 0.55F * glm::vec3((corner & 1) * 2 - 1, (corner & 2) - 1, (corner & 4) / 2 - 1);
            const bool isOpen = !tree.firstHit({middle, direction, 1e-4F, 1}, TriangleTree::Sides::Both);
            sums += glm::vec2(!isOpen ? 0 : direction.y < -0.5F ? 0.5F : 1, 1);
        }
        openness[face] = sums.x / sums.y;
    };
    parallelForEach(openness.size(), job, lookAround, 256);
    return openness;
}

} // namespace

CutSurface::CutSurface(std::span<const PlacedPart> parts, const JobControl& job)
{
    Buffer<glm::vec3> cornerNormals;
    for (auto first = parts.begin(), end = first; first != parts.end(); first = end) {
        end = std::find_if(first, parts.end(),
                           [&](const PlacedPart& part) { return part.place.shape != first->place.shape; });
        const std::vector<const Mesh*> meshes = meshesOf(std::span(first, end));
        const WeldedSurface welded(meshes, WeldedSurface::Key::PositionAndInfluences, WeldedSurface::Edges::Skip);
        for (const glm::uvec3& corners : welded.triangles)
            triangles.push_back(corners + Index(positions.size()));
        std::ranges::copy(welded.positions, std::back_inserter(positions));
        for (const Mesh* mesh : meshes) {
            const auto own = viewAs<glm::vec3>(mesh->find(attribute::normal));
            for (std::size_t corner = 0; corner < 3 * mesh->triangles.size(); ++corner)
                cornerNormals.push_back(own.empty() ? glm::vec3(0) : own[startOf(mesh->triangles, corner)]);
        }
    }
    const Buffer<glm::vec3> normals = findFaceNormals(triangles, positions, job);
    const Buffer<float> openness = findOpenness(*this, normals, job);
    halfEdges.resize(3 * triangles.size());
    for (const EdgeUse& use : findEdgeUses(triangles, findEdges(triangles))) {
        if (!use.isInner(triangles))
            continue;
        const Index one = use.halfEdges[0];
        const Index other = use.halfEdges[1];
        const auto differ = [&](std::size_t a, std::size_t b) {
            return angleBetween(cornerNormals[a], cornerNormals[b]) > glm::radians(25.0);
        };
        const glm::vec3 along = positions[endOf(triangles, one)] - positions[startOf(triangles, one)];
        const auto fold = float(angleBetween(normals[one / 3], normals[other / 3]));
        const bool isConcave = glm::dot(glm::cross(normals[one / 3], normals[other / 3]), along) < 0;
        const float open = (openness[one / 3] + openness[other / 3]) / 2;
        halfEdges[one] = halfEdges[other] = {other, glm::length(along), fold,
                                             (0.2F + 0.8F * open) / (1 + (isConcave ? 4.0F : 2.0F) * fold * fold),
                                             differ(one, nextHalfEdge(other)) && differ(other, nextHalfEdge(one))};
        halfEdges[other].twin = one;
    }
}

} // namespace tessera::inline unwrapping
