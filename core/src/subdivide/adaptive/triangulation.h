#pragma once

#include "subdivide/adaptive/base_faces.h"
#include "subdivide/adaptive/measure.h"

namespace tessera {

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
        /// Side k runs from corner k to the next. A side keeps its number through every change.
        std::array<Index, 3> sides;
    };

    [[nodiscard]] std::size_t size() const { return m_triangles.size(); }
    /// With every copy, and with what the collapsed faces will become.
    [[nodiscard]] std::uint64_t resultSize() const { return m_resultSize; }
    [[nodiscard]] std::uint64_t copiesOf(Index face) const { return m_copies[m_faces.shapeOf(face)]; }
    [[nodiscard]] const Triangle& operator[](Index triangle) const { return m_triangles[triangle]; }
    [[nodiscard]] SubTriangle subTriangleOf(Index triangle) const
    {
        const auto& [face, sides] = m_triangles[triangle];
        return {face, {startOnFace(sides[0]), startOnFace(sides[1]), startOnFace(sides[2])}};
    }
    [[nodiscard]] Index startOf(Index side) const { return m_sides[side].start; }
    [[nodiscard]] Index triangleOf(Index side) const { return m_sides[side].triangle; }
    [[nodiscard]] std::size_t pointCount() const { return m_points.size(); }
    /// The side of the same face that runs the other way, unless the side is on the face's border.
    [[nodiscard]] std::optional<Index> twinOf(Index side) const
    {
        return m_sides[side].base == inside ? std::optional(m_sides[side].around) : std::nullopt;
    }

    /// The next of the sides that lie together, in any face. They form a ring.
    [[nodiscard]] Index around(Index side) const { return m_sides[side].around; }
    [[nodiscard]] bool runAlike(Index side, Index other) const
    {
        return m_sides[side].isReversed == m_sides[other].isReversed;
    }
    /// Which of its triangle's sides it is.
    [[nodiscard]] int slotOf(Index side) const
    {
        const std::array<Index, 3>& sides = m_triangles[triangleOf(side)].sides;
        return int(sides[1] == side) + 2 * int(sides[2] == side);
    }
    [[nodiscard]] bool isHeld(Index side) const
    {
        return (!twinOf(side) && m_faces.isHeld(m_sides[side].base)) || (!m_holds.empty() && isHeldByAFace(side));
    }

    /// From now on, the face gets no point inside it, nor on the sides whose bits are set.
    void hold(Index face, unsigned sides);

    /// How many triangles splitSide() adds to resultSize().
    [[nodiscard]] std::uint64_t costOfSplitting(Index side) const;

    // These add the triangles that they change or make to `changed`. They do nothing, and return false, if a side is
    // held or the coordinates are not fine enough.

    bool splitSide(Index side, float along, Indices& changed);
    bool splitTriangle(Index triangle, const glm::vec3& weights, Indices& changed);

    /// The corners of the triangles of a side and of its twin, from the side's start.
    [[nodiscard]] std::array<FacePoint, 4> quadAround(Index side) const
    {
        const Index twin = around(side);
        return {startOnFace(side), startOnFace(previous(twin)), startOnFace(twin), startOnFace(previous(side))};
    }
    /// Those triangles, if the side were flipped. Nothing if it cannot be.
    [[nodiscard]] std::optional<std::array<SubTriangle, 2>> planFlip(Index side) const;
    void flip(Index side);

private:
    static constexpr int unit = 1 << 24;
    static constexpr Index inside = UINT32_MAX;

    /// In m_holds, above the bits of the sides.
    static constexpr unsigned insideHeld = 8;

    struct Side {
        Index start;
        Index triangle;
        Index around;
        /// The side of a base face that it lies on, or `inside`.
        Index base;
        /// Against the direction that its ring has.
        bool isReversed;
    };

    [[nodiscard]] Index next(Index side) const { return m_triangles[triangleOf(side)].sides[(slotOf(side) + 1) % 3]; }
    [[nodiscard]] Index previous(Index side) const
    {
        return m_triangles[triangleOf(side)].sides[(slotOf(side) + 2) % 3];
    }
    [[nodiscard]] const glm::ivec2& at(Index side) const { return m_points[m_sides[side].start]; }
    /// `along` is in the ring's direction.
    [[nodiscard]] glm::ivec2 pointAlong(Index side, float along) const;
    [[nodiscard]] FacePoint startOnFace(Index side) const { return FacePoint(at(side)) / float(unit); }
    [[nodiscard]] bool isHeldByAFace(Index side) const;
    Index addPoint(const glm::ivec2& at);
    /// Two sides inside a face: the one returned from `start`, and the next back from `end`.
    Index addInnerEdge(Index start, Index end);
    void setTriangle(Index triangle, Index face, const std::array<Index, 3>& sides);
    Index splitOneSide(Index side, Index middle, Indices& changed);

    const BaseFaces& m_faces;
    /// Each face has its own copy of the points on its sides.
    Buffer<glm::ivec2> m_points;
    Buffer<Side> m_sides;
    Buffer<Triangle> m_triangles;
    /// For each shared edge: how many sides of collapsed faces lie on it, with every copy.
    Buffer<std::uint64_t> m_collapsedSides;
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

} // namespace tessera
