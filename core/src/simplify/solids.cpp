#include "simplify/solids.h"

#include "base/parallel.h"
#include "measure/crossings.h"
#include "mesh/disjoint_sets.h"
#include "mesh/triangle_tree.h"

#include <atomic>

namespace tessera::inline simplifying {

Buffer<std::uint8_t> findSolids(const InputSurface& input, const JobControl& job)
{
    const EditableMesh& mesh = input.mesh;
    DisjointSets sets(mesh.vertices.size());
    for (const EditFace& face : mesh.faces) {
        sets.join(face.vertices.x, face.vertices.y);
        sets.join(face.vertices.x, face.vertices.z);
    }
    Buffer<Index> pieces;
    Buffer<glm::vec3> positions;
    for (const EditVertex& vertex : mesh.vertices) {
        pieces.push_back(sets.leader(vertex.source));
        positions.push_back(vertex.position);
    }
    std::vector<std::atomic<bool>> isNoSolid(pieces.size());
    for (const Index vertex : input.onBorders)
        isNoSolid[pieces[vertex]] = true;
    Buffer<glm::uvec3> triangles;
    for (const EditFace& face : mesh.faces) {
        if (!isNoSolid[pieces[face.vertices.x]])
            triangles.push_back(face.vertices);
    }

    // A heap of triangles in one place would take a time that grows with the square of their number.
    const std::size_t mostTried = 1000 + 1'000'000'000 / (triangles.size() + 1);
    constexpr double rounding = 3e-7;
    const TriangleTree tree(positions, triangles, job);
    const auto checkTriangle = [&](std::size_t triangle) {
        std::atomic<bool>& crosses = isNoSolid[pieces[triangles[triangle].x]];
        const glm::dmat3 own = tree.cornersOf(Index(triangle));
        std::size_t tried = 0;
        tree.forEachNear(Index(triangle), [&](std::uint32_t other) {
            if (++tried > mostTried || (other != triangle && trianglesCross(own, tree.cornersOf(other), rounding)))
                crosses = true;
            return !crosses;
        });
    };
    parallelForEach(triangles.size(), job, checkTriangle, 256);
    Buffer<std::uint8_t> isSolid;
    for (const Index piece : pieces)
        isSolid.push_back(isNoSolid[piece] ? 0 : 1);
    return isSolid;
}

} // namespace tessera::inline simplifying
