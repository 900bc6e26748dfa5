// Longest-edge bisection, one old face at a time and depth first. A piece whose side k is split becomes two, each with
// the midpoint M in the place of one end, so that both are wound as it was:
//
//          C
//        / | \          A B C  ->  A M C, and then M B C
//      A---M---B
//
// A sliver has its sides halved until they are about as short as it is high, and the two rows of points are then
// joined in the order in which they come:
//
//              _.o-.C_
//        _.o-'/ | /|  `o._
//      A---o---o---o---o---B
//
// New vertices are numbered as they are first needed, so each old face owns one run of them:
//
//     | old vertices | made for face 0 | made for face 1 | ...
//
// The positions are made on the way, since they decide what is split. All else is interpolated afterwards, in parallel.

#include "subdivide/bisection.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "subdivide/curved.h"

#include <tessera/error.h>

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <map>
#include <unordered_map>

namespace tessera {
namespace {

/// Without this, a midpoint could round to one of its ends for ever.
void requirePrecision(const Mesh& mesh, const EdgeLimit& limit)
{
    for (const glm::vec3& position : mesh.positions) {
        if (glm::length(glm::dvec3(position) * limit.scale) * FLT_EPSILON * 8 > limit.length)
            throw LimitError("Edges that short are below the precision of coordinates this far from the origin. "
                             "Allow longer ones, or move the model nearer the origin.");
    }
}

/// Holds one mesh to the triangle limit as it grows, and reports its progress.
struct GrowthCheck {
    double expected;
    /// By the meshes before this one.
    std::size_t madeEarlier;
    std::uint64_t maxTriangles;
    JobControl job;

    void check(std::size_t made) const
    {
        requireTrianglesSoFar(double(madeEarlier + made), maxTriangles, "That longest edge");
        checkpoint(job, std::min(1.0, double(made) / expected));
    }
};

/// The shape of a split mesh, and where its new vertices lie on the old faces.
struct Bisection {
    Buffer<glm::vec3> positions;
    Buffer<glm::uvec3> triangles;
    /// Barycentric, for each new vertex, on the face that first needed it.
    Buffer<glm::vec3> weights;
    /// Where each old face's run starts in `weights`, and then where the last one ends.
    Buffer<std::size_t> runStarts;
    /// As in FineMesh.
    Buffer<std::uint32_t> faceStarts;
    Buffer<std::array<FacePoint, 3>> corners;

    [[nodiscard]] VertexRun runOf(std::size_t face) const
    {
        const std::size_t oldVertices = positions.size() - weights.size();
        return {face, std::span(weights).subspan(runStarts[face], runStarts[face + 1] - runStarts[face]),
                oldVertices + runStarts[face]};
    }
};

/// The squared length that the edges at each old vertex may have, if it is the end of a held side.
using HeldLengths = std::map<std::array<float, 3>, double>;

HeldLengths findHeldLengths(const MeshGroup& group, const EdgeLimit& limit)
{
    HeldLengths lengths;
    for (std::size_t member = 0; member < group.heldSides.size(); ++member) {
        const Mesh& mesh = *group.meshes[member];
        for (std::size_t side = 0; side < 3 * mesh.triangles.size(); ++side) {
            if ((group.heldSidesOf(member, side / 3) >> side % 3 & 1) == 0)
                continue;
            const glm::vec3 start = mesh.positions[startOf(mesh.triangles, side)];
            const glm::vec3 end = mesh.positions[endOf(mesh.triangles, side)];
            for (const glm::vec3& place : {start, end}) {
                double& length = lengths[{place.x, place.y, place.z}];
                length = std::max(length, limit.squaredLengthOf(start, end));
            }
        }
    }
    return lengths;
}

/// What all the meshes of a group are split by.
struct BisectionRules {
    EdgeLimit limit;
    HeldLengths heldLengths;
    Corners corners;
    /// Null for the linear scheme.
    std::unique_ptr<const CurvedSurface> curved;
};

class Bisector {
public:
    /// Makes room for `triangles`, so that the arrays seldom move.
    Bisector(const Mesh& coarse, const BisectionRules& rules, const GrowthCheck& growth, double triangles)
        : m_coarse(coarse), m_rules(rules), m_limit(rules.limit),
          m_growth(growth), m_result{.positions = coarse.positions}
    {
        const auto newVertices = std::size_t(triangles * 0.55);
        m_result.triangles.reserve(std::size_t(triangles));
        m_result.weights.reserve(newVertices);
        m_result.positions.reserve(coarse.positions.size() + newVertices);
    }

    /// Faces must come in order. New vertices are put on `surface`.
    void splitFace(std::size_t face, const PnTriangle& surface, unsigned heldSides)
    {
        m_heldSides = heldSides;
        assert(face == m_result.runStarts.size() && m_pending.empty());
        const glm::uvec3 corners = m_coarse.triangles[face];
        m_result.runStarts.push_back(m_result.weights.size());
        m_faceIsCollapsed = isCollapsed(corners);
        m_result.faceStarts.push_back(std::uint32_t(m_result.triangles.size()));
        m_pending.push_back({{{corners.x, {1, 0, 0}}, {corners.y, {0, 1, 0}}, {corners.z, {0, 0, 1}}}});
        while (!m_pending.empty()) {
            const Piece piece = m_pending.back();
            m_pending.pop_back();
            if (const int side = sideToSplit(piece); side < 0)
                keep(piece);
            else if (!cutAcrossIfSliver(piece, side, surface))
                pushHalves(piece, side, midpoint(piece[side], piece[(side + 1) % 3], surface));
        }
    }

    Bisection finish()
    {
        assert(m_result.runStarts.size() == m_coarse.triangles.size());
        m_result.runStarts.push_back(m_result.weights.size());
        m_result.faceStarts.push_back(std::uint32_t(m_result.triangles.size()));
        m_growth.check(m_result.triangles.size());
        return std::move(m_result);
    }

private:
    struct Corner {
        std::uint32_t vertex;
        /// On the face that is being split.
        glm::vec3 weights;

        [[nodiscard]] FacePoint point() const { return {weights.y, weights.z}; }
    };
    using Piece = std::array<Corner, 3>;

    /// 0 unless the corner is an end of a held side.
    [[nodiscard]] double heldLength(const Corner& corner) const
    {
        if (m_rules.heldLengths.empty() || corner.vertex >= m_coarse.positions.size())
            return 0;
        const glm::vec3& place = m_coarse.positions[corner.vertex];
        const auto found = m_rules.heldLengths.find({place.x, place.y, place.z});
        return found == m_rules.heldLengths.end() ? 0 : found->second;
    }

    /// Squared, for the sake of a held side. An old edge that is free gets no allowance, as another part may have it
    /// too.
    [[nodiscard]] double lengthAllowed(const Corner& start, const Corner& end) const
    {
        if (m_rules.heldLengths.empty())
            return 0;
        const int under = sideUnder((start.point() + end.point()) / 2.0F);
        const bool isFree = m_faceIsCollapsed ? m_heldSides == 0 : under >= 0 && (m_heldSides >> under & 1) == 0;
        return isFree ? 0 : std::max(heldLength(start), heldLength(end));
    }

    /// The longest side that is too long, or −1.
    [[nodiscard]] int sideToSplit(const Piece& piece) const
    {
        int side = -1;
        double longest = m_limit.length * m_limit.length;
        for (int k = 0; k < 3; ++k) {
            const double length = m_limit.squaredLengthOf(m_result.positions[piece[k].vertex],
                                                          m_result.positions[piece[(k + 1) % 3].vertex]);
            if (length > longest && length > lengthAllowed(piece[k], piece[(k + 1) % 3])) {
                longest = length;
                side = k;
            }
        }
        return side;
    }

    void keep(const Piece& piece)
    {
        m_result.triangles.push_back({piece[0].vertex, piece[1].vertex, piece[2].vertex});
        if (m_rules.corners == Corners::Keep)
            m_result.corners.push_back({piece[0].point(), piece[1].point(), piece[2].point()});
        if (m_result.triangles.size() % 16384 == 0)
            m_growth.check(m_result.triangles.size());
    }

    void pushHalves(const Piece& piece, int side, const Corner& middle)
    {
        for (const int replaced : {side, (side + 1) % 3}) {
            Piece& half = m_pending.emplace_back(piece);
            half[replaced] = middle;
        }
    }

    [[nodiscard]] glm::dvec3 between(const Corner& start, const Corner& end) const
    {
        return (glm::dvec3(m_result.positions[end.vertex]) - glm::dvec3(m_result.positions[start.vertex])) *
               m_limit.scale;
    }

    bool cutAcrossIfSliver(const Piece& piece, int longestSide, const PnTriangle& surface)
    {
        const Corner& start = piece[longestSide];
        const Corner& end = piece[(longestSide + 1) % 3];
        const Corner& apex = piece[(longestSide + 2) % 3];
        const glm::dvec3 along = between(start, end);
        const double longest = glm::dot(along, along);
        const double limit = m_limit.length * m_limit.length;
        if (!isSliver(longest, 0, limit) || heldLength(start) + heldLength(end) + heldLength(apex) > 0)
            return false;
        const glm::dvec3 area = glm::cross(along, between(start, apex));
        const double height = glm::dot(area, area) / longest;
        if (!isSliver(longest, height, limit))
            return false;

        const double step = std::max(height, limit);
        std::vector<Corner> lower = {start};
        std::vector<Corner> upper = {start};
        extendRow(lower, end, step, surface);
        extendRow(upper, apex, step, surface);
        extendRow(upper, end, step, surface);
        pushStrip(lower, upper, along);
        return true;
    }

    /// Carries a row on to `end`, halving until no squared length passes `step`.
    void extendRow(std::vector<Corner>& row, const Corner& end, double step, const PnTriangle& surface)
    {
        if (m_limit.squaredLengthOf(m_result.positions[row.back().vertex], m_result.positions[end.vertex]) <= step) {
            row.push_back(end);
            return;
        }
        extendRow(row, midpoint(row.back(), end, surface), step, surface);
        extendRow(row, end, step, surface);
    }

    /// The rows share their first and last corners, and each has at least one between.
    void pushStrip(std::span<const Corner> lower, std::span<const Corner> upper, const glm::dvec3& along)
    {
        assert(lower.size() >= 3 && upper.size() >= 3);
        m_pending.push_back({lower[0], lower[1], upper[1]});
        lower = lower.subspan(1);
        upper = upper.subspan(1);
        while (lower.size() > 2 || upper.size() > 2) {
            const bool lowerIsNext =
                upper.size() == 2 || (lower.size() > 2 && glm::dot(between(lower[1], upper[1]), along) >= 0);
            std::span<const Corner>& row = lowerIsNext ? lower : upper;
            m_pending.push_back({lower[0], row[1], upper[0]});
            row = row.subspan(1);
        }
        m_pending.push_back({lower[0], lower[1], upper[0]});
    }

    /// The vertex between two others, which is made when it is first asked for.
    Corner midpoint(const Corner& a, const Corner& b, const PnTriangle& surface)
    {
        const std::uint64_t edge = std::uint64_t(std::min(a.vertex, b.vertex)) << 32 | std::max(a.vertex, b.vertex);
        const glm::vec3 halfway = (a.weights + b.weights) / 2.0F;
        const bool isInside = !m_faceIsCollapsed && glm::all(glm::greaterThan(halfway, glm::vec3(0)));
        Midpoints& midpoints = isInside ? m_insideFace : m_onOldEdges;
        const auto [entry, isNew] = midpoints.try_emplace(edge, std::uint32_t(m_result.positions.size()));
        const Corner middle{entry->second, halfway};
        if (isNew) {
            m_result.positions.push_back(surface.at(halfway));
            m_result.weights.push_back(halfway);
        } else if (isInside) {
            midpoints.erase(entry); // it has only two users, so this table stays small enough for the cache
        }
        return middle;
    }

    /// By the ends of their edges.
    using Midpoints = std::unordered_map<std::uint64_t, std::uint32_t>;

    const Mesh& m_coarse;
    const BisectionRules& m_rules;
    const EdgeLimit& m_limit;
    const GrowthCheck& m_growth;
    Bisection m_result;
    /// Of the face that is being split.
    unsigned m_heldSides = 0;
    bool m_faceIsCollapsed = false;
    std::vector<Piece> m_pending;
    Midpoints m_insideFace;
    Midpoints m_onOldEdges;
};

Bisection bisect(const MeshGroup& group, std::size_t member, const BisectionRules& rules, const GrowthCheck& growth)
{
    const Mesh& coarse = *group.meshes[member];
    // Curved edges are longer than the straight ones that were counted.
    Bisector bisector(coarse, rules, growth, growth.expected * (rules.curved ? 1.2 : 1.02));
    for (std::size_t face = 0; face < coarse.triangles.size(); ++face)
        bisector.splitFace(face, rules.curved ? rules.curved->pnTriangle(member, face) : flatTriangle(coarse, face),
                           group.heldSidesOf(member, face));
    return bisector.finish();
}

FineMesh interpolateAttributes(const Mesh& coarse, std::size_t member, const CurvedSurface* curved, Bisection bisection,
                               const JobControl& job)
{
    Mesh fine;
    const VertexInterpolator interpolator(coarse, fine, bisection.positions.size(),
                                          VertexInterpolator::Positions::Blend);
    const auto fillRunOfFace = [&](std::size_t face) {
        const VertexRun run = bisection.runOf(face);
        interpolator.fill(run);
        if (curved)
            curved->bendDirections(member, run, fine);
    };
    parallelForEach(coarse.triangles.size(), job, fillRunOfFace, 256);
    fine.positions = std::move(bisection.positions);
    fine.triangles = std::move(bisection.triangles);
    return {std::move(fine), std::move(bisection.faceStarts), std::move(bisection.corners)};
}

} // namespace

std::vector<FineMesh> splitLongEdges(const MeshGroup& group, const SubdivideOptions& options, Corners corners,
                                     const JobControl& job)
{
    assert(options.scheme != Scheme::Loop && options.maxEdge > 0.0);
    const EdgeLimit limit{*options.maxEdge, group.scale};
    const BisectionRules rules{limit, findHeldLengths(group, limit), corners,
                               options.scheme == Scheme::Curved ? std::make_unique<const CurvedSurface>(group, options)
                                                                : nullptr};
    const auto members = double(group.meshes.size());
    std::vector<FineMesh> fine;
    std::size_t made = 0;
    for (std::size_t member = 0; member < group.meshes.size(); ++member) {
        const Mesh& coarse = *group.meshes[member];
        const JobControl part = subJob(job, double(member) / members, double(member + 1) / members);
        requirePrecision(coarse, limit);
        const GrowthCheck growth{countAfterSplitting(coarse, limit, double(options.maxTriangles)), made,
                                 options.maxTriangles, subJob(part, 0, 0.8)};
        Bisection bisection = bisect(group, member, rules, growth);
        made += bisection.triangles.size();
        fine.push_back(
            interpolateAttributes(coarse, member, rules.curved.get(), std::move(bisection), subJob(part, 0.8, 1)));
    }
    return fine;
}

} // namespace tessera
