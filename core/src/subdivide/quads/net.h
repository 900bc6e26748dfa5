#pragma once

#include <tessera/job.h>
#include <tessera/mesh.h>

#include <array>

namespace tessera::inline subdivision {

/// How polygons join. Half-edge c runs from corner c to the next of its face. The net of the next level comes from this
/// by arithmetic: it has a quad for each corner, and its vertices are
///
///     | old vertices | one on each edge | one in each face |
///
///        o-------o-------o
///        |       |       |      Quad c starts at the vertex of corner c. Edges 2e and 2e + 1 are the halves of e,
///        3-------2-------o      and run as it does. After all of those comes one from the middle of each half-edge
///        |   c   |       |      to that of its face.
///        0-------1-------o
///       half-edge c
struct Net {
    using Index = std::uint32_t;
    using Quad = std::array<Index, 4>;

    struct Crease {
        Index edge;
        float sharpness;
    };

    Net() = default;
    /// No half-edge may join a vertex to itself. It has no creases yet.
    Net(const Polygons& polygons, std::size_t vertexCount);

    [[nodiscard]] Net split(const JobControl& job) const;

    [[nodiscard]] std::size_t faceCount() const { return starts.empty() ? corners.size() / 4 : starts.size() - 1; }
    [[nodiscard]] Index startOf(std::size_t face) const { return starts.empty() ? Index(4 * face) : starts[face]; }
    [[nodiscard]] std::span<const Index> cornersOf(std::size_t face) const
    {
        return std::span(corners).subspan(startOf(face), startOf(face + 1) - startOf(face));
    }
    [[nodiscard]] Index faceOf(Index corner) const { return starts.empty() ? corner / 4 : faces[corner]; }
    [[nodiscard]] Index next(Index corner) const
    {
        if (starts.empty())
            return (corner & ~3U) | ((corner + 1) & 3);
        return corner + 1 == starts[faces[corner] + 1] ? starts[faces[corner]] : corner + 1;
    }
    [[nodiscard]] Index previous(Index corner) const
    {
        if (starts.empty())
            return (corner & ~3U) | ((corner + 3) & 3);
        return (corner == starts[faces[corner]] ? starts[faces[corner] + 1] : corner) - 1;
    }
    [[nodiscard]] std::array<Index, 2> endsOf(std::size_t edge) const
    {
        return {corners[halfEdges[edge][0]], corners[next(halfEdges[edge][0])]};
    }
    /// On a border, the half-edge itself.
    [[nodiscard]] Index twinOf(Index halfEdge) const
    {
        return halfEdges[edgeOf[halfEdge]][0] ^ halfEdges[edgeOf[halfEdge]][1] ^ halfEdge;
    }

    // Of the next level.

    [[nodiscard]] Index edgePoint(std::size_t edge) const { return Index(vertices + edge); }
    [[nodiscard]] Index facePoint(std::size_t face) const { return Index(vertices + halfEdges.size() + face); }
    [[nodiscard]] std::size_t pointCount() const { return facePoint(faceCount()); }
    [[nodiscard]] Quad quadAt(Index corner) const
    {
        return {corners[corner], edgePoint(edgeOf[corner]), facePoint(faceOf(corner)),
                edgePoint(edgeOf[previous(corner)])};
    }

    std::size_t vertices = 0;
    /// Every vertex from this one on has four faces, or lies on a border or a non-manifold edge.
    std::size_t firstRegular = 0;
    /// The vertex of each.
    Buffer<Index> corners;
    /// As in Polygons, and the face of each corner. Both are empty if all faces are quads.
    Buffer<Index> starts;
    Buffer<Index> faces;
    /// For each half-edge.
    Buffer<Index> edgeOf;
    /// For each edge, its first half-edge and its last. It runs as the first does.
    Buffer<std::array<Index, 2>> halfEdges;
    std::vector<Crease> creases;
    /// Vertices that stay where they are while their sharpness lasts.
    std::vector<std::pair<Index, float>> sharpVertices;
};

/// Calls visit(number, corners) for each quad that is `levels` below one, with the places of its corners.
template <class Point, class Visit>
void forEachQuadBelow(std::size_t quad, const std::array<Point, 4>& corners, int levels, const Visit& visit)
{
    if (levels == 0)
        return visit(quad, corners);
    const Point middle = (corners[0] + corners[1] + corners[2] + corners[3]) / 4.0;
    for (std::size_t k = 0; k < 4; ++k) {
        const Point& own = corners[k];
        forEachQuadBelow<Point>(4 * quad + k,
                                {own, (own + corners[(k + 1) % 4]) / 2.0, middle, (own + corners[(k + 3) % 4]) / 2.0},
                                levels - 1, visit);
    }
}

} // namespace tessera::inline subdivision
