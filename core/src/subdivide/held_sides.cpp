#include "subdivide/held_sides.h"

#include "mesh/vertices.h"

#include <cassert>

namespace tessera {
namespace {

/// The corner of the face that a point goes to, or −1 if it stays. A midpoint goes back along its side, so that the
/// fans of two sides never overlap.
int cornerToJoin(const FacePoint& point, unsigned heldSides)
{
    const int side = sideUnder(point);
    if (side < 0 || (heldSides >> side & 1) == 0)
        return -1;
    return weightsOf(point)[side] >= 0.5F ? side : (side + 1) % 3;
}

} // namespace

void restoreHeldSides(const Mesh& coarse, std::span<const std::uint8_t> heldSides, FineMesh& fine)
{
    assert(heldSides.size() == coarse.triangles.size() && fine.corners.size() == fine.mesh.triangles.size());
    FineMesh held;
    Buffer<glm::uvec3> triangles;
    for (std::size_t face = 0; face < heldSides.size(); ++face) {
        held.faceStarts.push_back(std::uint32_t(triangles.size()));
        if (heldSides[face] == allSidesHeld) {
            triangles.push_back(coarse.triangles[face]);
            held.corners.push_back(faceCorners);
            continue;
        }
        for (std::size_t index = fine.faceStarts[face]; index < fine.faceStarts[face + 1]; ++index) {
            glm::uvec3 triangle = fine.mesh.triangles[index];
            std::array<FacePoint, 3> points = fine.corners[index];
            for (int k = 0; k < 3; ++k) {
                if (const int corner = cornerToJoin(points[k], heldSides[face]); corner >= 0) {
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

} // namespace tessera
