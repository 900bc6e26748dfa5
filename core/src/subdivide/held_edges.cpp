#include "subdivide/held_edges.h"

#include "mesh/vertices.h"

#include <cassert>

namespace tessera::inline subdivision {
namespace {

/// The corner of the face that a point goes to, or −1 if it stays. A midpoint goes back along its edge, so that the
/// fans of two edges never overlap.
int cornerToJoin(const FacePoint& point, unsigned heldEdges)
{
    const int edge = edgeUnder(point);
    if (edge < 0 || (heldEdges >> edge & 1) == 0)
        return -1;
    return weightsOf(point)[edge] >= 0.5F ? edge : (edge + 1) % 3;
}

} // namespace

void restoreHeldEdges(const Mesh& coarse, std::span<const std::uint8_t> heldEdges, FineMesh& fine)
{
    assert(heldEdges.size() == coarse.triangles.size() && fine.corners.size() == fine.mesh.triangles.size());
    FineMesh held;
    Buffer<glm::uvec3> triangles;
    for (std::size_t face = 0; face < heldEdges.size(); ++face) {
        held.faceStarts.push_back(std::uint32_t(triangles.size()));
        if (heldEdges[face] == allEdgesHeld) {
            triangles.push_back(coarse.triangles[face]);
            held.corners.push_back(faceCorners);
            continue;
        }
        for (std::size_t index = fine.faceStarts[face]; index < fine.faceStarts[face + 1]; ++index) {
            glm::uvec3 triangle = fine.mesh.triangles[index];
            std::array<FacePoint, 3> points = fine.corners[index];
            for (int k = 0; k < 3; ++k) {
                if (const int corner = cornerToJoin(points[k], heldEdges[face]); corner >= 0) {
                    triangle[k] = coarse.triangles[face][corner];
                    points[k] = faceCorners[corner];
                }
            }
            if (points[0] != points[1] && points[1] != points[2] && points[2] != points[0]) {
                triangles.push_back(triangle);
                held.corners.push_back(points);
            }
        }
    }
    held.faceStarts.push_back(std::uint32_t(triangles.size()));
    held.mesh = withTriangles(fine.mesh, triangles, coarse.positions.size());
    fine = std::move(held);
}

} // namespace tessera::inline subdivision
