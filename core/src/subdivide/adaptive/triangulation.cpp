#include "subdivide/adaptive/triangulation.h"

#include <cassert>
#include <numeric>
#include <utility>

namespace tessera {
namespace {

bool turnsLeft(const glm::ivec2& a, const glm::ivec2& b, const glm::ivec2& c)
{
    return std::int64_t(b.x - a.x) * (c.y - a.y) > std::int64_t(b.y - a.y) * (c.x - a.x);
}

/// Halves go away from 0, so opposite steps are rounded alike.
glm::ivec2 roundedStep(const glm::dvec2& step)
{
    return {int(step.x + std::copysign(0.5, step.x)), int(step.y + std::copysign(0.5, step.y))};
}

} // namespace

Triangulation::Triangulation(const BaseFaces& faces, std::vector<std::uint64_t> copies)
    : m_faces(faces), m_collapsedSides(faces.edges.count, 0), m_copies(std::move(copies))
{
    Buffer<Index> firstOnEdge(faces.edges.count, inside);
    for (Index face = 0; face < faces.size(); ++face) {
        const std::span<const std::uint32_t> edges = std::span(faces.edges.edgeOf).subspan(3 * std::size_t(face), 3);
        m_resultSize += copiesOf(face);
        if (faces.isCollapsed(face)) {
            for (const std::uint32_t edge : edges) {
                if (edge != SharedEdges::none)
                    m_collapsedSides[edge] += copiesOf(face);
            }
            continue;
        }
        const auto firstSide = Index(m_sides.size());
        for (Index k = 0; k < 3; ++k) {
            const Index side = firstSide + k;
            m_sides.push_back(
                {addPoint(faceCorners[k] * float(unit)), 0, side, 3 * face + k, faces.edges.isReversed[3 * face + k]});
            if (Index& first = firstOnEdge[edges[k]]; first == inside)
                first = side;
            else
                m_sides[side].around = std::exchange(m_sides[first].around, side);
        }
        setTriangle(Index(size()), face, {firstSide, firstSide + 1, firstSide + 2});
    }
}

glm::ivec2 Triangulation::pointAlong(Index side, float along) const
{
    const glm::ivec2 from = at(m_sides[side].isReversed ? next(side) : side);
    const glm::ivec2 to = at(m_sides[side].isReversed ? side : next(side));
    return from + roundedStep(glm::dvec2(to - from) * double(along));
}

Triangulation::Index Triangulation::addPoint(const glm::ivec2& at)
{
    m_points.push_back(at);
    return Index(m_points.size() - 1);
}

Triangulation::Index Triangulation::addInnerEdge(Index start, Index end)
{
    const auto side = Index(m_sides.size());
    m_sides.push_back({start, 0, side + 1, inside, false});
    m_sides.push_back({end, 0, side, inside, true});
    return side;
}

void Triangulation::setTriangle(Index triangle, Index face, const std::array<Index, 3>& sides)
{
    if (triangle == m_triangles.size())
        m_triangles.push_back({});
    m_triangles[triangle] = {face, sides};
    for (const Index side : sides)
        m_sides[side].triangle = triangle;
}

std::uint64_t Triangulation::costOfSplitting(Index side) const
{
    const Index base = m_sides[side].base;
    std::uint64_t cost = base == inside ? 0 : m_collapsedSides[m_faces.edges.edgeOf[base]];
    Index other = side;
    do
        cost += copiesOf(m_triangles[triangleOf(other)].face);
    while ((other = m_sides[other].around) != side);
    return cost;
}

/// The side keeps the half that comes first in its ring's direction. Returns the other half.
Triangulation::Index Triangulation::splitOneSide(Index side, Index middle, Indices& changed)
{
    const Index triangle = triangleOf(side);
    const Index face = m_triangles[triangle].face;
    const Index after = next(side);
    const Index before = next(after);
    const auto half = Index(m_sides.size());
    m_sides.push_back(Side(m_sides[side]));
    const auto [first, second] = m_sides[side].isReversed ? std::pair(half, side) : std::pair(side, half);
    m_sides[second].start = middle;
    const Index toApex = addInnerEdge(middle, startOf(before));
    changed.push_back(triangle);
    changed.push_back(Index(size()));
    setTriangle(triangle, face, {first, toApex, before});
    setTriangle(Index(size()), face, {second, after, toApex + 1});
    return half;
}

void Triangulation::hold(Index face, unsigned sides)
{
    m_holds.resize(m_faces.size());
    m_holds[face] |= std::uint8_t(sides | insideHeld);
}

bool Triangulation::isHeldByAFace(Index side) const
{
    Index other = side;
    do {
        const Index base = m_sides[other].base;
        if ((m_holds[m_triangles[triangleOf(other)].face] & (base == inside ? insideHeld : 1U << base % 3)) != 0)
            return true;
    } while ((other = around(other)) != side);
    return false;
}

bool Triangulation::splitSide(Index side, float along, Indices& changed)
{
    const Index base = m_sides[side].base;
    if (isHeld(side))
        return false;
    along = m_sides[side].isReversed ? 1 - along : along;
    Index other = side;
    do {
        const glm::ivec2 middle = pointAlong(other, along);
        const glm::ivec2 apex = at(previous(other));
        if (!turnsLeft(at(other), middle, apex) || !turnsLeft(middle, at(next(other)), apex))
            return false;
    } while ((other = m_sides[other].around) != side);

    m_resultSize += costOfSplitting(side);
    Index middle = inside;
    Index firstHalf = inside;
    do {
        if (base != inside || other == side)
            middle = addPoint(pointAlong(other, along));
        const Index half = splitOneSide(other, middle, changed);
        if (firstHalf == inside)
            m_sides[half].around = firstHalf = half;
        else
            m_sides[half].around = std::exchange(m_sides[firstHalf].around, half);
    } while ((other = m_sides[other].around) != side);
    return true;
}

bool Triangulation::splitTriangle(Index triangle, const glm::vec3& weights, Indices& changed)
{
    const auto [face, sides] = m_triangles[triangle];
    if (!m_holds.empty() && m_holds[face] != 0)
        return false;
    const glm::ivec2 origin = at(sides[0]);
    const glm::ivec2 place = origin + roundedStep(glm::dvec2(at(sides[1]) - origin) * double(weights.y) +
                                                  glm::dvec2(at(sides[2]) - origin) * double(weights.z));
    for (int k = 0; k < 3; ++k) {
        if (!turnsLeft(at(sides[k]), at(sides[(k + 1) % 3]), place))
            return false;
    }
    m_resultSize += 2 * copiesOf(face);
    const Index middle = addPoint(place);
    std::array<Index, 3> spokes{};
    for (int k = 0; k < 3; ++k)
        spokes[k] = addInnerEdge(middle, startOf(sides[k]));
    for (int k = 0; k < 3; ++k) {
        changed.push_back(k == 0 ? triangle : Index(size()));
        setTriangle(changed.back(), face, {sides[k], spokes[(k + 1) % 3] + 1, spokes[k]});
    }
    return true;
}

// With the side from A to B, its triangle A B C and its twin's B A D become D C A and C D B.

std::optional<std::array<SubTriangle, 2>> Triangulation::planFlip(Index side) const
{
    const std::optional<Index> twin = twinOf(side);
    if (!twin)
        return std::nullopt;
    const Index a = side;
    const Index b = *twin;
    const Index c = previous(side);
    const Index d = previous(*twin);
    if (!turnsLeft(at(d), at(c), at(a)) || !turnsLeft(at(c), at(d), at(b)))
        return std::nullopt;
    const Index face = m_triangles[triangleOf(side)].face;
    return std::array{SubTriangle{face, {startOnFace(d), startOnFace(c), startOnFace(a)}},
                      SubTriangle{face, {startOnFace(c), startOnFace(d), startOnFace(b)}}};
}

void Triangulation::flip(Index side)
{
    assert(planFlip(side));
    const Index twin = m_sides[side].around;
    const Index face = m_triangles[triangleOf(side)].face;
    const Index fromB = next(side);
    const Index fromC = next(fromB);
    const Index fromA = next(twin);
    const Index fromD = next(fromA);
    m_sides[side].start = startOf(fromD);
    m_sides[twin].start = startOf(fromC);
    setTriangle(triangleOf(side), face, {side, fromC, fromA});
    setTriangle(triangleOf(twin), face, {twin, fromD, fromB});
}

TrianglesByFace::TrianglesByFace(const Triangulation& triangulation, std::size_t faces)
    : m_starts(faces + 2, 0), m_triangles(triangulation.size())
{
    for (Triangulation::Index triangle = 0; triangle < triangulation.size(); ++triangle)
        ++m_starts[triangulation[triangle].face + 2];
    std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
    for (Triangulation::Index triangle = 0; triangle < triangulation.size(); ++triangle)
        m_triangles[m_starts[triangulation[triangle].face + 1]++] = triangle;
}

} // namespace tessera
