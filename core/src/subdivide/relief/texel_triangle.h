#pragma once

#include "subdivide/fine_mesh.h"

#include <algorithm>
#include <optional>

namespace tessera::inline subdivision {

/// A triangle over a lattice of samples, which are at whole numbers.
class TexelTriangle {
public:
    /// A sample this near an edge is on it, and twice as near a corner is that corner. It is above all rounding.
    static constexpr double snap = 0.004;

    explicit TexelTriangle(const glm::dmat3x2& corners) : m_corners(corners)
    {
        const double twiceArea = glm::determinant(glm::dmat2(corners[1] - corners[0], corners[2] - corners[0]));
        m_area = std::abs(twiceArea) / 2;
        std::array<int, 2> found{};
        for (int apex = 0; m_area > 0 && apex < 3; ++apex) {
            const glm::dvec2 start = corners[(apex + 1) % 3];
            const glm::dvec2 along = corners[(apex + 2) % 3] - start;
            const double length = std::copysign(glm::length(along), twiceArea);
            // A level edge is tilted by next to nothing, so that it bounds rows like any other.
            m_inwardX[apex] = std::abs(along.y) > 1e-12 ? -along.y / length : 1e-12;
            m_inwardY[apex] = along.x / length;
            m_atFirstCorner[apex] = apex == 0 ? twiceArea / length : 0;
            m_perAltitude[apex] = length / twiceArea;
            addBound(apex, m_inwardX[apex] > 0 ? 0 : 1, found);
        }
        m_low = glm::min(glm::min(corners[0], corners[1]), corners[2]);
        m_high = glm::max(glm::max(corners[0], corners[1]), corners[2]);
    }

    /// Both ends belong to it.
    struct Range {
        std::int64_t first;
        std::int64_t last;
    };

    static Range wholeNumbersBetween(double low, double high)
    {
        const auto first = std::int64_t(low);
        const auto last = std::int64_t(high);
        return {first + (double(first) < low ? 1 : 0), last - (double(last) > high ? 1 : 0)};
    }

    [[nodiscard]] const glm::dvec2& corner(int k) const { return m_corners[k]; }

    [[nodiscard]] Range rows(double margin) const
    {
        return m_area > 0 ? wholeNumbersBetween(m_low.y - margin, m_high.y + margin) : Range{1, 0};
    }

    /// The samples of a row that are inside by `inset` at least. Below 0, that takes in some that are outside.
    [[nodiscard]] Range columns(std::int64_t y, double inset) const
    {
        const double row = double(y) - m_corners[0].y;
        const auto at = [&](const Bound& bound) {
            return bound.atFirstRow + bound.perRow * row + bound.perInset * inset;
        };
        const double low = std::max(std::max(at(m_bounds[0][0]), at(m_bounds[0][1])), m_low.x + inset);
        const double high = std::min(std::min(at(m_bounds[1][0]), at(m_bounds[1][1])), m_high.x - inset);
        return low <= high ? wholeNumbersBetween(low, high) : Range{1, 0};
    }

    [[nodiscard]] glm::dvec3 weightsAt(const glm::dvec2& point) const { return distancesAt(point) * m_perAltitude; }
    /// How the weights change with a step.
    [[nodiscard]] glm::dvec3 weightsPer(const glm::dvec2& step) const
    {
        return (m_inwardX * step.x + m_inwardY * step.y) * m_perAltitude;
    }

    /// For a point that is inside or near. One on an edge has a weight of exactly 0, and one at a corner has none.
    [[nodiscard]] std::optional<glm::dvec3> snappedWeightsAt(const glm::dvec2& point) const
    {
        const auto isAt = [&](int k) { return glm::dot(point - m_corners[k], point - m_corners[k]) < 4 * snap * snap; };
        if (isAt(0) || isAt(1) || isAt(2))
            return std::nullopt;
        const glm::dvec3 distances = distancesAt(point);
        const int apex = indexOfLargest(-distances);
        if (distances[apex] < snap)
            return weightsOnEdge((apex + 1) % 3, point);
        return distances * m_perAltitude;
    }

    /// Of the nearest point of the edge from corner k to the next, unless that is one of its ends.
    [[nodiscard]] std::optional<glm::dvec3> weightsOnEdge(int k, const glm::dvec2& point) const
    {
        const glm::dvec2 edge = m_corners[(k + 1) % 3] - m_corners[k];
        const double squared = glm::dot(edge, edge);
        const double along = glm::dot(point - m_corners[k], edge) / squared;
        const double toEnd = std::min(along, 1 - along);
        if (!(toEnd > 0 && toEnd * toEnd * squared > 4 * snap * snap))
            return std::nullopt;
        glm::dvec3 weights(0);
        weights[k] = 1 - along;
        weights[(k + 1) % 3] = along;
        return weights;
    }

private:
    /// Inwards from the edge opposite each corner.
    [[nodiscard]] glm::dvec3 distancesAt(const glm::dvec2& point) const
    {
        return m_atFirstCorner + m_inwardX * (point.x - m_corners[0].x) + m_inwardY * (point.y - m_corners[0].y);
    }

    /// Where an edge crosses the rows, and how far that moves for an inset of 1.
    struct Bound {
        double atFirstRow = 0;
        double perRow = 0;
        double perInset = 0;
    };

    /// Its left and its right each have one or two edges. One alone is put in twice, so that a row needs no branch.
    void addBound(int apex, int hand, std::array<int, 2>& found)
    {
        const double perInset = 1 / m_inwardX[apex];
        const Bound bound{m_corners[0].x - m_atFirstCorner[apex] * perInset, -m_inwardY[apex] * perInset, perInset};
        m_bounds[hand][std::min(found[hand]++, 1)] = m_bounds[hand][1] = bound;
    }

    glm::dmat3x2 m_corners;
    /// On the left, and on the right.
    std::array<std::array<Bound, 2>, 2> m_bounds;
    glm::dvec2 m_low{0};
    glm::dvec2 m_high{0};
    double m_area = 0;
    glm::dvec3 m_inwardX{1};
    glm::dvec3 m_inwardY{0};
    glm::dvec3 m_atFirstCorner{0};
    glm::dvec3 m_perAltitude{0};
};

} // namespace tessera::inline subdivision
