#pragma once

#include <tessera/mesh.h>

#include <glm/glm.hpp>

#include <array>

namespace tessera::inline subdivision {

/// A point of a coarse face: the weights of its second and third corners. They are whole multiples of 2^-24, so the
/// first corner's is exact too.
using FacePoint = glm::vec2;

inline constexpr std::array<FacePoint, 3> faceCorners = {{{0, 0}, {1, 0}, {0, 1}}};

inline glm::vec3 weightsOf(const FacePoint& point)
{
    return {1 - point.x - point.y, point.x, point.y};
}

/// The first, if some are equal.
int indexOfLargest(const auto& values)
{
    return values.x >= values.y && values.x >= values.z ? 0 : values.y >= values.z ? 1 : 2;
}

/// The edge of a triangle on which the point with these weights lies, or −1. At a corner it is the first of the two.
int edgeWithZeroWeight(const auto& weights)
{
    return weights.z == 0 ? 0 : weights.x == 0 ? 1 : weights.y == 0 ? 2 : -1;
}

/// The weights of the middle of the edge from that corner to the next.
inline glm::vec3 edgeMidpoint(int edge)
{
    return weightsOf((faceCorners[edge] + faceCorners[(edge + 1) % 3]) / 2.0F);
}

/// Where a point is in a small triangle on the same face. A weight is below 0 if it is outside.
inline glm::vec3 weightsWithin(const std::array<FacePoint, 3>& corners, const FacePoint& point)
{
    const FacePoint along =
        glm::inverse(glm::mat2(corners[1] - corners[0], corners[2] - corners[0])) * (point - corners[0]);
    return weightsOf(along);
}

/// The edge of the face that a point lies on, or −1 for an inner point or a corner.
inline int edgeUnder(const FacePoint& point)
{
    const glm::vec3 weights = weightsOf(point);
    for (int edge = 0; edge < 3; ++edge) {
        if (weights[(edge + 2) % 3] == 0 && weights[edge] > 0 && weights[edge] < 1)
            return edge;
    }
    return -1;
}

/// The corner of the face that a point is, or −1.
inline int cornerUnder(const FacePoint& point)
{
    return point == faceCorners[0] ? 0 : point == faceCorners[1] ? 1 : point == faceCorners[2] ? 2 : -1;
}

/// A refined mesh, and where its triangles came from.
struct FineMesh {
    Mesh mesh;
    /// The triangles of each coarse face follow each other from here. The last entry is where they all end.
    Buffer<std::uint32_t> faceStarts;
    /// Of each triangle, on its face. Empty unless they were asked for.
    Buffer<std::array<FacePoint, 3>> corners;
    /// If the coarse faces are polygons, `faceStarts` puts each one's triangles down to its first. This then has the
    /// face that each triangle's corners are on.
    Buffer<std::uint32_t> faces;
    /// Once it is displaced: its vertices on hard edges and on faces without relief, and how many of its group's
    /// triangles still cross another. Only the group's first mesh has that count.
    Buffer<glm::vec3> unmoved;
    std::size_t crossed = 0;
};

enum class Corners { Drop, Keep };

} // namespace tessera::inline subdivision
