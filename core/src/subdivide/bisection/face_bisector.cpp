// Longest-edge bisection, one old face at a time and depth first. A piece whose edge k is split becomes two, each with
// the midpoint M in the place of one end, so that both are wound as it was:
//
//          C
//        / | \          A B C  ->  A M C, and then M B C
//      A---M---B
//
// A sliver has its edges halved until they are about as short as it is high, and the two rows of points are then
// joined in the order in which they come:
//
//              _.o-.C_
//        _.o-'/ | /|  `o._
//      A---o---o---o---o---B

#include "subdivide/bisection/face_bisector.h"

#include <algorithm>
#include <cassert>

namespace tessera::inline subdivision {
namespace {

class FaceBisector {
public:
    FaceBisector(const BisectionRules& rules, const PnTriangle& surface, unsigned heldEdges, bool isCollapsed,
                 SplitFaces& split, const std::function<void(std::size_t)>& check)
        : m_rules(rules), m_squaredLimit(rules.limit.length * rules.limit.length), m_surface(surface),
          m_heldEdges(heldEdges), m_isCollapsed(isCollapsed), m_split(split), m_check(check),
          m_firstCorner(std::uint32_t(split.vertices.size()))
    {
    }

    void run()
    {
        for (int corner = 0; corner < 3; ++corner) {
            m_split.vertices.push_back({m_surface.corners[corner], glm::mat3(1)[corner], {0, 0}});
            m_split.midpoints.addVertex();
        }
        split(m_firstCorner, m_firstCorner + 1, m_firstCorner + 2);
        m_split.ends.emplace_back(m_split.vertices.size(), m_split.triangles.size());
    }

private:
    using Index = std::uint32_t;

    [[nodiscard]] const glm::vec3& positionOf(Index vertex) const { return m_split.vertices[vertex].position; }
    [[nodiscard]] double squaredLength(Index start, Index end) const
    {
        return m_rules.limit.squaredLengthOf(positionOf(start), positionOf(end));
    }
    [[nodiscard]] glm::dvec3 between(Index start, Index end) const
    {
        return (glm::dvec3(positionOf(end)) - glm::dvec3(positionOf(start))) * m_rules.limit.scale;
    }

    /// 0 unless the vertex is an end of a held edge.
    [[nodiscard]] double heldLength(Index vertex) const
    {
        if (m_rules.heldLengths.empty() || vertex >= m_firstCorner + 3)
            return 0;
        const glm::vec3& place = positionOf(vertex);
        const auto found = m_rules.heldLengths.find({place.x, place.y, place.z});
        return found == m_rules.heldLengths.end() ? 0 : found->second;
    }

    /// Squared, for the sake of a held edge. An old edge that is free gets no allowance, as another part may have it
    /// too.
    [[nodiscard, gnu::noinline]] double lengthAllowed(Index start, Index end) const
    {
        const glm::vec3 halfway = (m_split.vertices[start].weights + m_split.vertices[end].weights) / 2.0F;
        const int under = edgeUnder({halfway.y, halfway.z});
        const bool isFree = m_isCollapsed ? m_heldEdges == 0 : under >= 0 && (m_heldEdges >> under & 1) == 0;
        return isFree ? 0 : std::max(heldLength(start), heldLength(end));
    }

    /// Its squared length, or 0 if it need not be split however long it is.
    [[nodiscard]] double needOf(Index start, Index end) const
    {
        const double length = squaredLength(start, end);
        if (m_rules.heldLengths.empty()) [[likely]]
            return length;
        return length > lengthAllowed(start, end) ? length : 0;
    }

    void split(Index a, Index b, Index c) { split(a, b, c, needOf(a, b), needOf(b, c), needOf(c, a)); }

    /// With the need of each edge. Of equal ones, the first is split.
    void split(Index a, Index b, Index c, double ab, double bc, double ca)
    {
        const double longest = std::max({ab, bc, ca});
        if (!(longest > m_squaredLimit))
            return keep(a, b, c);
        if (ab == longest) {
            if (cutAcrossIfSliver(a, b, c, longest))
                return;
            const Index middle = midpoint(a, b);
            const double median = needOf(middle, c);
            split(a, middle, c, needOf(a, middle), median, ca);
            split(middle, b, c, needOf(middle, b), bc, median);
        } else if (bc == longest) {
            if (cutAcrossIfSliver(b, c, a, longest))
                return;
            const Index middle = midpoint(b, c);
            const double median = needOf(middle, a);
            split(a, b, middle, ab, needOf(b, middle), median);
            split(a, middle, c, median, needOf(middle, c), ca);
        } else if (!cutAcrossIfSliver(c, a, b, longest)) {
            const Index middle = midpoint(c, a);
            const double median = needOf(middle, b);
            split(middle, b, c, median, bc, needOf(c, middle));
            split(a, b, middle, ab, median, needOf(middle, a));
        }
    }

    void keep(Index a, Index b, Index c)
    {
        m_split.triangles.resize(m_split.triangles.size() + 1);
        m_split.triangles.end()[-1] = {a, b, c};
        if (m_split.triangles.size() % 65536 == 0)
            m_check(m_split.triangles.size());
    }

    bool cutAcrossIfSliver(Index start, Index end, Index apex, double longest)
    {
        if (!isSliver(longest, 0, m_squaredLimit) || heldLength(start) + heldLength(end) + heldLength(apex) > 0)
            return false;
        const glm::dvec3 along = between(start, end);
        const glm::dvec3 area = glm::cross(along, between(start, apex));
        const double height = glm::dot(area, area) / longest;
        if (!isSliver(longest, height, m_squaredLimit))
            return false;

        const double step = std::max(height, m_squaredLimit);
        std::vector<Index> lower = {start};
        std::vector<Index> upper = {start};
        extendRow(lower, end, step);
        extendRow(upper, apex, step);
        extendRow(upper, end, step);
        const std::vector<glm::uvec3> strip = joinRows(lower, upper, along);
        for (auto piece = strip.rbegin(); piece != strip.rend(); ++piece)
            split(piece->x, piece->y, piece->z);
        return true;
    }

    /// Carries a row on to `end`, halving until no squared length passes `step`.
    void extendRow(std::vector<Index>& row, Index end, double step)
    {
        if (squaredLength(row.back(), end) <= step) {
            row.push_back(end);
            return;
        }
        extendRow(row, midpoint(row.back(), end), step);
        extendRow(row, end, step);
    }

    /// The rows share their first and last vertices, and each has at least one between.
    [[nodiscard]] std::vector<glm::uvec3> joinRows(std::span<const Index> lower, std::span<const Index> upper,
                                                   const glm::dvec3& along) const
    {
        assert(lower.size() >= 3 && upper.size() >= 3);
        std::vector<glm::uvec3> strip = {{lower[0], lower[1], upper[1]}};
        lower = lower.subspan(1);
        upper = upper.subspan(1);
        while (lower.size() > 2 || upper.size() > 2) {
            const bool lowerIsNext =
                upper.size() == 2 || (lower.size() > 2 && glm::dot(between(lower[1], upper[1]), along) >= 0);
            std::span<const Index>& row = lowerIsNext ? lower : upper;
            strip.emplace_back(lower[0], row[1], upper[0]);
            row = row.subspan(1);
        }
        strip.emplace_back(lower[0], lower[1], upper[0]);
        return strip;
    }

    /// The vertex between two others, which is made when it is first asked for.
    Index midpoint(Index a, Index b)
    {
        const Index middle = m_split.midpoints.findOrAdd(std::max(a, b), std::min(a, b));
        if (middle < m_split.vertices.size())
            return middle;
        const glm::vec3 halfway = (m_split.vertices[a].weights + m_split.vertices[b].weights) / 2.0F;
        const bool isInside = !m_isCollapsed && std::min({halfway.x, halfway.y, halfway.z}) > 0;
        m_split.vertices.resize(middle + 1);
        SplitFaces::Vertex& added = m_split.vertices[middle];
        added.position = m_rules.curved ? m_surface.at(halfway) : glm::vec3(m_surface.flatAt(halfway));
        added.weights = halfway;
        added.between = isInside ? glm::uvec2(0) : glm::uvec2(a, b);
        return middle;
    }

    const BisectionRules& m_rules;
    double m_squaredLimit;
    const PnTriangle& m_surface;
    unsigned m_heldEdges;
    bool m_isCollapsed;
    SplitFaces& m_split;
    const std::function<void(std::size_t)>& m_check;
    Index m_firstCorner;
};

} // namespace

void bisectFace(const BisectionRules& rules, const PnTriangle& surface, unsigned heldEdges, bool isCollapsed,
                SplitFaces& split, const std::function<void(std::size_t)>& check)
{
    FaceBisector(rules, surface, heldEdges, isCollapsed, split, check).run();
}

} // namespace tessera::inline subdivision
