#pragma once

#include "mesh/edges.h"
#include "subdivide/fine_mesh.h"

#include <tessera/job.h>

#include <cassert>

namespace tessera::inline subdivision {

/// Numbers the points that cut every edge of a mesh into `frequency` parts, by arithmetic:
///
///     | old vertices | edge 0 | edge 1 | ... | inside face 0 | inside face 1 | ...
///
/// An edge's points run from its lower-numbered end to its higher, so both of its faces agree on them.
/// Point (i, j) of a face ABC lies i steps towards B and j towards C. At frequency 4:
///
///     j
///     4  C                   14                 Left: `o` is on an edge, and the inner points are numbered
///     3  o  o                12 13              from firstInside(face).
///     2  o  2  o              9 10 11           Right: the face's own numbers, rowStart(j) + i.
///     1  o  0  1  o           5  6  7  8
///     0  A  o  o  o  B        0  1  2  3  4     Edges 0, 1 and 2 are AB, BC and CA.
///        0  1  2  3  4  i
struct TessellationGrid {
    std::span<const glm::uvec3> triangles;
    const Groups& edges;
    std::size_t oldVertices;
    std::size_t frequency;

    [[nodiscard]] std::size_t innerPerFace() const { return (frequency - 1) * (frequency - 2) / 2; }
    [[nodiscard]] std::size_t firstOnEdge(std::size_t edge) const { return oldVertices + edge * (frequency - 1); }
    [[nodiscard]] std::size_t firstInside(std::size_t face) const
    {
        return firstOnEdge(edges.first.size()) + face * innerPerFace();
    }
    [[nodiscard]] std::size_t vertexCount() const { return firstInside(triangles.size()); }
    /// Whether the half-edge runs the way its edge's points are numbered.
    [[nodiscard]] bool isForward(std::size_t halfEdge) const
    {
        return startOf(triangles, halfEdge) <= endOf(triangles, halfEdge);
    }

    /// The point `steps` along a half-edge, from 0 to the frequency.
    [[nodiscard]] std::size_t along(std::size_t halfEdge, std::size_t steps) const
    {
        assert(halfEdge < 3 * triangles.size() && steps <= frequency);
        if (steps == 0 || steps == frequency)
            return steps == 0 ? startOf(triangles, halfEdge) : endOf(triangles, halfEdge);
        return firstOnEdge(edges.groupOf[halfEdge]) + (isForward(halfEdge) ? steps - 1 : frequency - 1 - steps);
    }

    [[nodiscard]] std::size_t at(std::size_t face, std::size_t i, std::size_t j) const
    {
        assert(face < triangles.size() && i + j <= frequency);
        if (j == 0)
            return along(3 * face, i);
        if (i + j == frequency)
            return along(3 * face + 1, j);
        if (i == 0)
            return along(3 * face + 2, frequency - j);
        return firstInside(face) + (j - 1) * (frequency - 1) - (j - 1) * j / 2 + i - 1;
    }

    /// How many points a face has in the rows before row j, borders included.
    [[nodiscard]] static std::size_t rowStart(std::size_t frequency, std::size_t j)
    {
        return j * (2 * frequency + 3 - j) / 2;
    }

    /// Calls visit(rowStart(j) + i, at(face, i, j)) for every point of a face, faster than at() would.
    template <class Visit>
    void forEachPoint(std::size_t face, const Visit& visit) const
    {
        const std::size_t n = frequency;
        const glm::uvec3 corners = triangles[face];
        visit(0, corners.x);
        visit(n, corners.y);
        visit(rowStart(n, n), corners.z);
        std::size_t next[3];
        std::size_t step[3];
        for (int k = 0; k < 3; ++k) {
            const bool forward = corners[k] <= corners[(k + 1) % 3];
            const bool rising = forward == (k < 2); // the third edge runs against the rows
            next[k] = firstOnEdge(edges.groupOf[3 * face + k]) + (rising ? 0 : n - 2);
            step[k] = rising ? 1 : SIZE_MAX;
        }
        std::size_t inner = firstInside(face);
        std::size_t local = n + 1;
        for (std::size_t j = 1; j < n; ++j) {
            visit(j, next[0] + (j - 1) * step[0]);
            visit(local++, next[2] + (j - 1) * step[2]);
            for (std::size_t i = 1; i + j < n; ++i)
                visit(local++, inner++);
            visit(local++, next[1] + (j - 1) * step[1]);
        }
    }
};

/// The grid's triangles, in the order that splitting each in four again and again gives. With corners 1, 2, 3 and
/// midpoints 4 (1-2), 5 (2-3) and 6 (1-3), those four are 1-4-6, 4-2-5, 4-5-6 and 5-3-6. The frequency is a power of 2.
Buffer<glm::uvec3> gridTriangles(const TessellationGrid& grid, const JobControl& job);

/// For a mesh that has those triangles of so many `faces`: where each lies on its face.
FineMesh withOrigins(Mesh mesh, std::size_t faces, int level, Corners corners);

} // namespace tessera::inline subdivision
