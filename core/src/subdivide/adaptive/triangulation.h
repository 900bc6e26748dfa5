#pragma once

#include "subdivide/adaptive/base_faces.h"
#include "subdivide/adaptive/measure.h"

namespace tessera::inline subdivision {

/// Each base face, cut into triangles in its own coordinates. Those are whole numbers, so no test of a triangle's
/// orientation is ever wrong. A point on a shared edge is made in all the faces around it at once, so no
/// crack can open. Collapsed faces are left out, and only counted.
class Triangulation {
public:
    using Index = std::uint32_t;
    using Indices = std::vector<Index>;

    /// `copies` says for each shape how often its triangles count.
    Triangulation(const BaseFaces& faces, std::vector<std::uint64_t> copies);

    struct Triangle {
        Index face;
        /// Half-edge k runs from corner k to the next. A half-edge keeps its number through every change.
        std::array<Index, 3> halfEdges;
    };

    [[nodiscard]] std::size_t size() const { return m_triangles.size(); }
    /// With every copy, and with what the collapsed faces will become.
    [[nodiscard]] std::uint64_t resultSize() const { return m_resultSize; }
    [[nodiscard]] std::uint64_t copiesOf(Index face) const { return m_copies[m_faces.shapeOf(face)]; }
    [[nodiscard]] const Triangle& operator[](Index triangle) const { return m_triangles[triangle]; }
    [[nodiscard]] SubTriangle subTriangleOf(Index triangle) const
    {
        const auto& [face, halfEdges] = m_triangles[triangle];
        return {face, {startOnFace(halfEdges[0]), startOnFace(halfEdges[1]), startOnFace(halfEdges[2])}};
    }
    [[nodiscard]] Index startOf(Index halfEdge) const { return m_halfEdges[halfEdge].start; }
    [[nodiscard]] Index triangleOf(Index halfEdge) const { return m_halfEdges[halfEdge].triangle; }
    [[nodiscard]] std::size_t pointCount() const { return m_points.size(); }
    /// The opposite half-edge in the same face. Nothing on the face's border.
    [[nodiscard]] std::optional<Index> twinOf(Index halfEdge) const
    {
        return m_halfEdges[halfEdge].base == inside ? std::optional(m_halfEdges[halfEdge].around) : std::nullopt;
    }

    /// The next half-edge on the same edge, in any face. They form a ring.
    [[nodiscard]] Index around(Index halfEdge) const { return m_halfEdges[halfEdge].around; }
    [[nodiscard]] bool runAlike(Index halfEdge, Index other) const
    {
        return m_halfEdges[halfEdge].isReversed == m_halfEdges[other].isReversed;
    }
    /// Which of its triangle's half-edges it is.
    [[nodiscard]] int slotOf(Index halfEdge) const
    {
        const std::array<Index, 3>& halfEdges = m_triangles[triangleOf(halfEdge)].halfEdges;
        return int(halfEdges[1] == halfEdge) + 2 * int(halfEdges[2] == halfEdge);
    }
    [[nodiscard]] bool isHeld(Index halfEdge) const
    {
        return (!twinOf(halfEdge) && m_faces.isHeld(m_halfEdges[halfEdge].base)) ||
               (!m_holds.empty() && isHeldByAFace(halfEdge));
    }

    /// From now on, the face gets no point inside it, nor on the edges whose bits are set.
    void hold(Index face, unsigned edges);

    /// How many triangles splitEdge() adds to resultSize().
    [[nodiscard]] std::uint64_t costOfSplitting(Index halfEdge) const;

    // These add the triangles that they change or make to `changed`. They do nothing, and return false, if an edge is
    // held or the coordinates are not fine enough.

    bool splitEdge(Index halfEdge, float along, Indices& changed);
    bool splitTriangle(Index triangle, const glm::vec3& weights, Indices& changed);

    /// The corners of the triangles of a half-edge and of its twin, from the half-edge's start.
    [[nodiscard]] std::array<FacePoint, 4> quadAround(Index halfEdge) const
    {
        const Index twin = around(halfEdge);
        return {startOnFace(halfEdge), startOnFace(previous(twin)), startOnFace(twin), startOnFace(previous(halfEdge))};
    }
    /// Those triangles, if the half-edge were flipped. Nothing if it cannot be.
    [[nodiscard]] std::optional<std::array<SubTriangle, 2>> planFlip(Index halfEdge) const;
    void flip(Index halfEdge);

private:
    static constexpr int unit = 1 << 24;
    static constexpr Index inside = UINT32_MAX;

    /// In m_holds, above the bits of the edges.
    static constexpr unsigned insideHeld = 8;

    struct HalfEdge {
        Index start;
        Index triangle : 31;
        /// Against the direction that its ring has.
        Index isReversed : 1;
        Index around;
        /// The half-edge of a base face that it lies on, or `inside`.
        Index base;
    };

    [[nodiscard]] Index next(Index halfEdge) const
    {
        return m_triangles[triangleOf(halfEdge)].halfEdges[(slotOf(halfEdge) + 1) % 3];
    }
    [[nodiscard]] Index previous(Index halfEdge) const
    {
        return m_triangles[triangleOf(halfEdge)].halfEdges[(slotOf(halfEdge) + 2) % 3];
    }
    [[nodiscard]] const glm::ivec2& at(Index halfEdge) const { return m_points[m_halfEdges[halfEdge].start]; }
    /// `along` is in the ring's direction.
    [[nodiscard]] glm::ivec2 pointAlong(Index halfEdge, float along) const;
    [[nodiscard]] FacePoint startOnFace(Index halfEdge) const { return FacePoint(at(halfEdge)) / float(unit); }
    [[nodiscard]] bool isHeldByAFace(Index halfEdge) const;
    Index addPoint(const glm::ivec2& at);
    /// Two half-edges inside a face: the one returned from `start`, and the next back from `end`.
    Index addInnerEdge(Index start, Index end);
    void setTriangle(Index triangle, Index face, const std::array<Index, 3>& halfEdges);
    Index splitHalfEdge(Index halfEdge, Index middle, Indices& changed);

    const BaseFaces& m_faces;
    /// Each face has its own copy of the points on its edges.
    Buffer<glm::ivec2> m_points;
    Buffer<HalfEdge> m_halfEdges;
    Buffer<Triangle> m_triangles;
    /// For each shared edge: how many half-edges of collapsed faces lie on it, with every copy.
    Buffer<std::uint64_t> m_collapsedHalfEdges;
    std::vector<std::uint64_t> m_copies;
    std::uint64_t m_resultSize = 0;
    /// For each face; empty until hold() is called.
    std::vector<std::uint8_t> m_holds;
};

/// The triangles of each base face.
class TrianglesByFace {
public:
    TrianglesByFace(const Triangulation& triangulation, std::size_t faces);

    std::span<const Triangulation::Index> operator[](std::size_t face) const
    {
        return std::span(m_triangles).subspan(m_starts[face], m_starts[face + 1] - m_starts[face]);
    }

private:
    Buffer<Triangulation::Index> m_starts;
    Buffer<Triangulation::Index> m_triangles;
};

} // namespace tessera::inline subdivision
