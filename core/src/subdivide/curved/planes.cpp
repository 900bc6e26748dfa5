// A facet stands for a curve if the surface goes on turning the same way beyond two of its borders, at facets of about
// its own width or more. So does one at the end of such a run. Every other facet is a plane:
//
//        ___________________                     .--.
//       /       plane       \   bevels         /      \   a curve
//      |                     |                |        |

#include "subdivide/curved/planes.h"

#include "base/parallel.h"
#include "mesh/normals.h"

namespace tessera::inline subdivision {
namespace {

using Border = Facets::Border;
using Joint = Planes::Joint;

/// A facet with more borders is not searched for one that is parallel to another, as that takes quadratic time.
constexpr std::size_t mostBordersSearched = 64;

class PlaneFinder {
public:
    PlaneFinder(const Facets& facets, const SmoothEdges& smooth, Planes& planes)
        : m_facets(facets), m_smooth(smooth), m_planes(planes)
    {
    }

    [[nodiscard]] bool isMeantSmooth(const Border& border) const
    {
        if (border.other == Facets::none)
            return false;

        if (!hasNormals())
            return isGentle(border);
        const std::uint32_t twin = m_facets.twinOf(border.halfEdge);
        const auto agree = [&](std::size_t a, std::size_t b) {
            return glm::distance(m_smooth.normals[a], m_smooth.normals[b]) < 0.01F;
        };
        // One end is enough, as the tip of a cone has a normal for each facet.
        return agree(border.halfEdge, nextHalfEdge(twin)) || agree(nextHalfEdge(border.halfEdge), twin);
    }

    [[nodiscard]] bool isInsideACurve(std::size_t facet) const
    {
        struct Turn {
            int count = 0;
            /// The two largest.
            std::array<float, 2> folds{};
        };
        if (isHalfOfASheet(facet))
            return true;
        std::array<Turn, 2> turns;
        bool anyIsGentle = false;
        for (const Border& border : m_facets.bordersOf(facet)) {
            if (curvesOnPastOpenEdge(border))
                return true;
            if (!curvesOnAcross(border) || !mayTurnAlike(border))
                continue;
            // A limb may have as few as four equal sides, and a ball be a cube.
            anyIsGentle |= isGentle(border) || isAsWide(border, border);
            Turn& turn = turns[border.fold > 0 ? 0 : 1];
            ++turn.count;
            turn.folds[1] = std::max(turn.folds[1], std::abs(border.fold));
            std::ranges::sort(turn.folds, std::greater());
        }
        // Without normals to go by, two unlike folds are more likely a shape of three planes than an arc.
        const bool mustBeEven = !hasNormals() && m_facets.isPolygon(facet) && turns[0].count + turns[1].count == 2;
        const auto isArc = [&](const Turn& turn) {
            return turn.count >= 2 && !(mustBeEven && turn.folds[0] > 2.2F * turn.folds[1]);
        };
        return (anyIsGentle || !m_facets.isPolygon(facet)) && std::ranges::any_of(turns, isArc);
    }

    [[nodiscard]] bool endsACurve(std::size_t facet, std::span<const std::uint8_t> isPlane) const
    {
        return std::ranges::any_of(m_facets.bordersOf(facet), [&](const Border& border) {
            return curvesOnAcross(border) && isPlane[border.other] == 0 && mayTurnAlike(m_facets.opposite(border)) &&
                   (!m_facets.isPolygon(facet) ||
                    (isGentle(border) && (hasNormals() || border.width <= 1.25F * m_facets.opposite(border).width)));
        });
    }

    /// A single facet between planes is a flat chamfer, unless it is narrow and turns alike on both sides.
    [[nodiscard]] bool isLoneChamfer(std::size_t facet, std::span<const std::uint8_t> isPlane) const
    {
        if (hasNormals())
            return false;
        bool isFillet = true;
        float fold = 0;
        for (const Border& border : m_facets.bordersOf(facet)) {
            if (curvesOnPastOpenEdge(border) || (isSmooth(border) && isPlane[border.other] == 0))
                return false;
            if (!isSmooth(border))
                continue;
            fold = fold == 0 ? border.fold : fold;
            isFillet &= std::abs(border.fold - fold) < 0.1F * std::abs(fold) &&
                        4 * border.width < m_facets.opposite(border).width;
        }
        return !isFillet;
    }

    [[nodiscard]] Joint jointOf(const Border& border) const
    {
        constexpr double steepestTangentJoint = glm::radians(50.0);
        constexpr double leastBevel = glm::radians(3.0);
        if (!isSmooth(border))
            return Joint::Hard;
        const Border& opposite = m_facets.opposite(border);
        const bool touchesPlane = m_planes.isPlane[border.other] != 0 || m_planes.isPlane[opposite.other] != 0;
        if (isMitre(border) || (touchesPlane && std::abs(border.fold) > steepestTangentJoint) ||
            (isStraightAcross(border) && isStraightAcross(opposite)))
            return Joint::Hardened;
        const bool isBevel = std::abs(border.fold) > leastBevel && !normalsSayRound(opposite) &&
                             opposite.width > (isEvenRun(border) ? 2.5F : 4) * border.width;
        return isBevel ? Joint::Bevel : Joint::Smooth;
    }

private:
    [[nodiscard]] bool hasNormals() const { return !m_smooth.normals.empty(); }
    [[nodiscard]] bool isSmooth(const Border& border) const
    {
        return m_planes.joints[m_facets.indexOf(border)] != Joint::Hard;
    }

    [[nodiscard]] bool isGentle(const Border& border) const
    {
        constexpr double ofHeptagon = glm::radians(52.0);
        // A fold of just that angle, such as a box's 90°, is smooth however it is rounded.
        if (std::abs(border.fold) <= glm::radians(m_smooth.creaseAngle) + 1e-4)
            return true;
        return m_smooth.roundsPrisms && std::abs(border.fold) < ofHeptagon &&
               anyParallel(border, [&](const Border& far) {
                   return std::abs(far.fold - border.fold) < 0.01F && isAsWide(far, border) && isAsWide(border, border);
               });
    }

    /// Whether the facet beyond a border is just as wide as that of another.
    [[nodiscard]] bool isAsWide(const Border& beyond, const Border& other) const
    {
        return std::abs(m_facets.opposite(beyond).width - other.width) < 0.03F * other.width;
    }

    /// In radians: how far the normal at each end leans out across the border.
    [[nodiscard]] glm::dvec2 tiltsAt(const Border& border) const
    {
        const glm::dvec3 outward = m_facets.outwardOf(border);
        return glm::asin(glm::clamp(
            outward * glm::dmat2x3(m_smooth.normals[border.halfEdge], m_smooth.normals[nextHalfEdge(border.halfEdge)]),
            -1.0, 1.0));
    }

    /// The share of the fold that the normals put on this side of it.
    [[nodiscard]] double shareOfFold(const Border& border) const
    {
        const glm::dvec2 tilts = tiltsAt(border);
        return border.fold == 0 ? 0.5 : (tilts.x + tilts.y) / 2 / border.fold;
    }

    /// On a true curve, the wider facet has the larger share of the fold.
    [[nodiscard]] bool normalsSayRound(const Border& border) const
    {
        const double share = hasNormals() ? shareOfFold(border) : 0;
        return share > 0.55 && 2 * share * m_facets.opposite(border).width > (1 - share) * border.width;
    }

    /// A loose sheet of two facets has no surroundings to tell by, so a smooth fold in it is taken as meant.
    [[nodiscard]] bool isHalfOfASheet(std::size_t facet) const
    {
        const auto onlyJoint = [&](std::size_t own) -> const Border* {
            // Open edges are sorted last.
            const std::span<const Border> borders = m_facets.bordersOf(own);
            return borders.size() > 1 && borders[1].other == Facets::none && isSmooth(borders[0]) ? borders.data()
                                                                                                  : nullptr;
        };
        const Border* joint = hasNormals() ? onlyJoint(facet) : nullptr;
        return joint && onlyJoint(joint->other);
    }

    /// Nothing but its normals can speak for a part that ends here, or goes on in another.
    [[nodiscard]] bool curvesOnPastOpenEdge(const Border& border) const
    {
        constexpr double leastTilt = glm::radians(5.0);
        if (border.other != Facets::none || !hasNormals())
            return false;
        const glm::dvec2 tilts = tiltsAt(border);
        return std::min(tilts.x, tilts.y) > leastTilt || std::max(tilts.x, tilts.y) < -leastTilt;
    }

    [[nodiscard]] bool curvesOnAcross(const Border& border) const
    {
        if (!isSmooth(border) || isMitre(border))
            return false;
        const Border& opposite = m_facets.opposite(border);
        if (hasNormals() && std::abs(shareOfFold(border)) < 0.02)
            return false;
        return border.width <= 1.25F * opposite.width || normalsSayRound(border) ||
               (border.width <= 2.5F * opposite.width && !isEvenRun(opposite));
    }

    /// Whether two polygons meet as the sides of a picture frame do: their hard rims turn a square corner at both ends.
    [[nodiscard]] bool isMitre(const Border& border) const
    {
        const auto turnsAtEndOf = [&](std::uint32_t halfEdge) {
            auto leaving = std::uint32_t(nextHalfEdge(halfEdge));
            while (m_facets.ofHalfEdges[leaving] == Facets::none)
                leaving = std::uint32_t(nextHalfEdge(m_facets.twinOf(leaving)));
            auto arriving = std::uint32_t(previousHalfEdge(m_facets.twinOf(halfEdge)));
            while (m_facets.ofHalfEdges[arriving] == Facets::none)
                arriving = std::uint32_t(previousHalfEdge(m_facets.twinOf(arriving)));
            const Border& before = m_facets.borders[m_facets.ofHalfEdges[arriving]];
            const Border& after = m_facets.borders[m_facets.ofHalfEdges[leaving]];
            return !isSmooth(before) && !isSmooth(after) &&
                   angleBetween(m_facets.directionOf(before), m_facets.directionOf(after)) >
                       glm::radians(usualCreaseAngle);
        };
        return std::abs(border.fold) < glm::radians(usualCreaseAngle) && m_facets.isPolygon(border.other) &&
               m_facets.isPolygon(m_facets.facetOf(border)) && turnsAtEndOf(border.halfEdge) &&
               turnsAtEndOf(m_facets.twinOf(border.halfEdge));
    }

    /// Whether any other border of the facet that runs about as this one does passes the test.
    template <class Test>
    [[nodiscard]] bool anyParallel(const Border& border, const Test& test) const
    {
        const std::span<const Border> borders = m_facets.bordersOf(m_facets.facetOf(border));
        return borders.size() <= mostBordersSearched && std::ranges::any_of(borders, [&](const Border& far) {
                   return &far != &border && test(far) &&
                          glm::dot(m_facets.directionOf(border), m_facets.directionOf(far)) < -0.9;
               });
    }

    /// Whether the next facet away from the border is just as wide as this one, as on an arc from a CAD program.
    [[nodiscard]] bool isEvenRun(const Border& border) const
    {
        return m_facets.isPolygon(m_facets.facetOf(border)) && anyParallel(border, [&](const Border& far) {
                   return isSmooth(far) && far.fold * border.fold > 0 && isAsWide(far, border);
               });
    }

    /// False if only arcs are rounded, and the far side of the facet does not fold as this one does.
    [[nodiscard]] bool mayTurnAlike(const Border& border) const
    {
        const auto foldsAlike = [&](const Border& far) {
            return &far != &border && isSmooth(far) && far.fold * border.fold > 0 &&
                   2.2F * std::abs(far.fold) > std::abs(border.fold);
        };
        const std::uint32_t facet = m_facets.facetOf(border);
        return !m_smooth.roundsOnlyArcs ||
               (m_facets.isPolygon(facet) ? anyParallel(border, foldsAlike)
                                          : std::ranges::any_of(m_facets.bordersOf(facet), foldsAlike));
    }

    /// As a plane is, and the side of a cone or a cylinder that ends at a hard edge.
    [[nodiscard]] bool isStraightAcross(const Border& border) const
    {
        const std::uint32_t facet = m_facets.facetOf(border);
        return m_planes.isPlane[facet] != 0 || !mayTurnAlike(border) ||
               (!hasNormals() && m_facets.isPolygon(facet) &&
                anyParallel(border, [&](const Border& far) { return far.other != Facets::none && !isSmooth(far); }) &&
                !anyParallel(border, [&](const Border& far) { return isSmooth(far); }));
    }

    const Facets& m_facets;
    const SmoothEdges& m_smooth;
    const Planes& m_planes;
};

} // namespace

Planes::Planes(const Facets& facets, const SmoothEdges& smooth, const JobControl& job)
    : isPlane(facets.size()), joints(facets.borders.size())
{
    const PlaneFinder finder(facets, smooth, *this);
    parallelForEach(joints.size(), job, [&](std::size_t index) {
        const Border& border = facets.borders[index];
        const bool isSmooth = finder.isMeantSmooth(border) && finder.isMeantSmooth(facets.opposite(border));
        joints[index] = isSmooth ? Joint::Smooth : Joint::Hard;
    });
    parallelForEach(isPlane.size(), job,
                    [&](std::size_t facet) { isPlane[facet] = finder.isInsideACurve(facet) ? 0 : 1; });
    const auto revise = [&](const auto& isPlaneNow) {
        const Buffer<std::uint8_t> before = isPlane;
        parallelForEach(isPlane.size(), job,
                        [&](std::size_t facet) { isPlane[facet] = isPlaneNow(facet, before) ? 1 : 0; });
    };
    revise([&](std::size_t facet, const auto& before) {
        return before[facet] != 0 || finder.isLoneChamfer(facet, before);
    });
    // Twice, since a cut may have left a part of a facet beyond the last whole one.
    for (int round = 0; round < 2; ++round)
        revise([&](std::size_t facet, const auto& before) {
            return before[facet] != 0 && !finder.endsACurve(facet, before);
        });
    Buffer<Joint> found(joints.size());
    parallelForEach(found.size(), job,
                    [&](std::size_t index) { found[index] = finder.jointOf(facets.borders[index]); });
    joints = std::move(found);
}

} // namespace tessera::inline subdivision
