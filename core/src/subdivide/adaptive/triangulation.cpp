#include "subdivide/adaptive/triangulation.h"

#include <cassert>
#include <numeric>
#include <utility>

namespace tessera::inline subdivision {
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
    : m_faces(faces), m_collapsedHalfEdges(faces.edges.count, 0), m_copies(std::move(copies))
{
    Buffer<Index> firstOnEdge(faces.edges.count, inside);
    for (Index face = 0; face < faces.size(); ++face) {
        const std::span<const std::uint32_t> edges = std::span(faces.edges.edgeOf).subspan(3 * std::size_t(face), 3);
        m_resultSize += copiesOf(face);
        if (faces.isCollapsed(face)) {
            for (const std::uint32_t edge : edges) {
                if (edge != SharedEdges::none)
                    m_collapsedHalfEdges[edge] += copiesOf(face);
            }
            continue;
        }
        const auto firstHalfEdge = Index(m_halfEdges.size());
        for (Index k = 0; k < 3; ++k) {
            const Index halfEdge = firstHalfEdge + k;
            m_halfEdges.push_back({addPoint(faceCorners[k] * float(unit)), 0, faces.edges.isReversed[3 * face + k],
                                   halfEdge, 3 * face + k});
            if (Index& first = firstOnEdge[edges[k]]; first == inside)
                first = halfEdge;
            else
                m_halfEdges[halfEdge].around = std::exchange(m_halfEdges[first].around, halfEdge);
        }
        setTriangle(Index(size()), face, {firstHalfEdge, firstHalfEdge + 1, firstHalfEdge + 2});
    }
}

glm::ivec2 Triangulation::pointAlong(Index halfEdge, float along) const
{
    const glm::ivec2 from = at(m_halfEdges[halfEdge].isReversed ? next(halfEdge) : halfEdge);
    const glm::ivec2 to = at(m_halfEdges[halfEdge].isReversed ? halfEdge : next(halfEdge));
    return from + roundedStep(glm::dvec2(to - from) * double(along));
}

Triangulation::Index Triangulation::addPoint(const glm::ivec2& at)
{
    m_points.push_back(at);
    return Index(m_points.size() - 1);
}

Triangulation::Index Triangulation::addInnerEdge(Index start, Index end)
{
    const auto halfEdge = Index(m_halfEdges.size());
    m_halfEdges.push_back({start, 0, false, halfEdge + 1, inside});
    m_halfEdges.push_back({end, 0, true, halfEdge, inside});
    return halfEdge;
}

void Triangulation::setTriangle(Index triangle, Index face, const std::array<Index, 3>& halfEdges)
{
    if (triangle == m_triangles.size())
        m_triangles.push_back({});
    m_triangles[triangle] = {face, halfEdges};
    for (const Index halfEdge : halfEdges)
        m_halfEdges[halfEdge].triangle = triangle & INT32_MAX;
}

std::uint64_t Triangulation::costOfSplitting(Index halfEdge) const
{
    const Index base = m_halfEdges[halfEdge].base;
    std::uint64_t cost = base == inside ? 0 : m_collapsedHalfEdges[m_faces.edges.edgeOf[base]];
    Index other = halfEdge;
    do
        cost += copiesOf(m_triangles[triangleOf(other)].face);
    while ((other = m_halfEdges[other].around) != halfEdge);
    return cost;
}

/// The half-edge keeps the part that comes first in its ring's direction. Returns the other part.
Triangulation::Index Triangulation::splitHalfEdge(Index halfEdge, Index middle, Indices& changed)
{
    const Index triangle = triangleOf(halfEdge);
    const Index face = m_triangles[triangle].face;
    const Index after = next(halfEdge);
    const Index before = next(after);
    const auto half = Index(m_halfEdges.size());
    m_halfEdges.push_back(HalfEdge(m_halfEdges[halfEdge]));
    const auto [first, second] =
        m_halfEdges[halfEdge].isReversed ? std::pair(half, halfEdge) : std::pair(halfEdge, half);
    m_halfEdges[second].start = middle;
    const Index toApex = addInnerEdge(middle, startOf(before));
    changed.push_back(triangle);
    changed.push_back(Index(size()));
    setTriangle(triangle, face, {first, toApex, before});
    setTriangle(Index(size()), face, {second, after, toApex + 1});
    return half;
}

void Triangulation::hold(Index face, unsigned edges)
{
    m_holds.resize(m_faces.size());
    m_holds[face] |= std::uint8_t(edges | insideHeld);
}

bool Triangulation::isHeldByAFace(Index halfEdge) const
{
    Index other = halfEdge;
    do {
        const Index base = m_halfEdges[other].base;
        if ((m_holds[m_triangles[triangleOf(other)].face] & (base == inside ? insideHeld : 1U << base % 3)) != 0)
            return true;
    } while ((other = around(other)) != halfEdge);
    return false;
}

bool Triangulation::splitEdge(Index halfEdge, float along, Indices& changed)
{
    const Index base = m_halfEdges[halfEdge].base;
    if (isHeld(halfEdge))
        return false;
    along = m_halfEdges[halfEdge].isReversed ? 1 - along : along;
    Index other = halfEdge;
    do {
        const glm::ivec2 middle = pointAlong(other, along);
        const glm::ivec2 apex = at(previous(other));
        if (!turnsLeft(at(other), middle, apex) || !turnsLeft(middle, at(next(other)), apex))
            return false;
    } while ((other = m_halfEdges[other].around) != halfEdge);

    m_resultSize += costOfSplitting(halfEdge);
    Index middle = inside;
    Index firstHalf = inside;
    do {
        if (base != inside || other == halfEdge)
            middle = addPoint(pointAlong(other, along));
        const Index half = splitHalfEdge(other, middle, changed);
        if (firstHalf == inside)
            m_halfEdges[half].around = firstHalf = half;
        else
            m_halfEdges[half].around = std::exchange(m_halfEdges[firstHalf].around, half);
    } while ((other = m_halfEdges[other].around) != halfEdge);
    return true;
}

bool Triangulation::splitTriangle(Index triangle, const glm::vec3& weights, Indices& changed)
{
    const auto [face, halfEdges] = m_triangles[triangle];
    if (!m_holds.empty() && m_holds[face] != 0)
        return false;
    const glm::ivec2 origin = at(halfEdges[0]);
    const glm::ivec2 place = origin + roundedStep(glm::dvec2(at(halfEdges[1]) - origin) * double(weights.y) +
                                                  glm::dvec2(at(halfEdges[2]) - origin) * double(weights.z));
    for (int k = 0; k < 3; ++k) {
        if (!turnsLeft(at(halfEdges[k]), at(halfEdges[(k + 1) % 3]), place))
            return false;
    }
    m_resultSize += 2 * copiesOf(face);
    const Index middle = addPoint(place);
    std::array<Index, 3> spokes{};
    for (int k = 0; k < 3; ++k)
        spokes[k] = addInnerEdge(middle, startOf(halfEdges[k]));
    for (int k = 0; k < 3; ++k) {
        changed.push_back(k == 0 ? triangle : Index(size()));
        setTriangle(changed.back(), face, {halfEdges[k], spokes[(k + 1) % 3] + 1, spokes[k]});
    }
    return true;
}

// With the half-edge from A to B, its triangle A B C and its twin's B A D become D C A and C D B.

std::optional<std::array<SubTriangle, 2>> Triangulation::planFlip(Index halfEdge) const
{
    const std::optional<Index> twin = twinOf(halfEdge);
    if (!twin)
        return std::nullopt;
    const Index a = halfEdge;
    const Index b = *twin;
    const Index c = previous(halfEdge);
    const Index d = previous(*twin);
    if (!turnsLeft(at(d), at(c), at(a)) || !turnsLeft(at(c), at(d), at(b)))
        return std::nullopt;
    const Index face = m_triangles[triangleOf(halfEdge)].face;
    return std::array{SubTriangle{face, {startOnFace(d), startOnFace(c), startOnFace(a)}},
                      SubTriangle{face, {startOnFace(c), startOnFace(d), startOnFace(b)}}};
}

void Triangulation::flip(Index halfEdge)
{
    assert(planFlip(halfEdge));
    const Index twin = m_halfEdges[halfEdge].around;
    const Index face = m_triangles[triangleOf(halfEdge)].face;
    const Index fromB = next(halfEdge);
    const Index fromC = next(fromB);
    const Index fromA = next(twin);
    const Index fromD = next(fromA);
    m_halfEdges[halfEdge].start = startOf(fromD);
    m_halfEdges[twin].start = startOf(fromC);
    setTriangle(triangleOf(halfEdge), face, {halfEdge, fromC, fromA});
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

} // namespace tessera::inline subdivision
