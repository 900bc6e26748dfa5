// Branch and bound (Tang, Lee and Kim, "Interactive Hausdorff Distance Computation for General Polygonal Models",
// 2009). The distance to one triangle is convex, so over a convex piece it is largest at a corner. That bounds the
// piece's distance to the whole surface from above. A piece whose bound is too high is cut along a side of that
// triangle, so two surfaces that lie in one plane take no more pieces than their overlay has.

#include "measure/hausdorff.h"

#include "base/parallel.h"
#include "mesh/convex_polygon.h"
#include "mesh/normals.h"

#include <numeric>

namespace tessera::inline measuring {
namespace {

class FurthestPointSearch {
public:
    FurthestPointSearch(const TriangleTree& to, const HausdorffSearch& search, const JobControl& job)
        : furthest(search.known), m_to(to), m_tolerance(search.tolerance), m_piecesLeft(search.mostPieces), m_job(job)
    {
    }

    void add(const glm::dmat3& triangle)
    {
        m_pending.emplace_back(triangle);
        while (!m_pending.empty() && m_piecesLeft > 0) {
            if (--m_piecesLeft % 4096 == 0)
                checkpoint(m_job, 0);
            const ConvexPolygon piece = m_pending.back();
            m_pending.pop_back();
            visit(piece);
        }
    }

    double furthest;

private:
    [[nodiscard]] double limit() const { return 1.005 * furthest + m_tolerance; }

    /// Of the piece, from the triangle that was last the nearest.
    [[nodiscard]] std::pair<double, glm::dvec3> furthestCorner(const ConvexPolygon& piece) const
    {
        const glm::dmat3 triangle = m_to.cornersOf(m_nearest);
        std::pair found(-1.0, glm::dvec3(0));
        for (const glm::dvec3& corner : piece.corners()) {
            if (const double distance = closestOnTriangle(corner, triangle).distance; distance > found.first)
                found = {distance, corner};
        }
        return found;
    }

    void visit(const ConvexPolygon& piece)
    {
        const glm::dvec3 middle = piece.middle();
        glm::dvec3 spoke(0);
        for (const glm::dvec3& corner : piece.corners())
            spoke = glm::dot(corner - middle, corner - middle) > glm::dot(spoke, spoke) ? corner - middle : spoke;
        // No point is further than the middle is, and its way to the middle.
        const double enough = limit() - glm::length(spoke);
        const TriangleTree::Nearest nearest =
            m_to.nearest(middle, m_nearest, std::min(std::max(enough, furthest / 2), furthest));
        m_nearest = nearest.triangle;
        furthest = std::max(furthest, nearest.distance);
        if (nearest.distance <= enough)
            return;
        const auto [bound, corner] = furthestCorner(piece);
        if (bound <= limit())
            return;
        furthest = std::max(furthest, m_to.nearest(corner, m_nearest, furthest).distance);
        if (bound <= limit())
            return;
        if (piece.isFull()) {
            std::ranges::copy(piece.halves(), std::back_inserter(m_pending));
            return;
        }
        const glm::dvec4 plane = sideBetween(middle, corner).value_or(planeThrough(middle, unitOrZero(spoke)));
        m_pending.push_back(piece.clipped(plane));
        m_pending.push_back(piece.clipped(-plane));
    }

    /// The plane that stands on a side of the nearest triangle and parts those two points best, if any clearly does.
    [[nodiscard]] std::optional<glm::dvec4> sideBetween(const glm::dvec3& inner, const glm::dvec3& outer) const
    {
        const glm::dmat3 triangle = m_to.cornersOf(m_nearest);
        const glm::dvec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
        std::optional<glm::dvec4> best;
        double furthestOut = m_tolerance / 4;
        for (int k = 0; k < 3; ++k) {
            const glm::dvec4 side =
                planeThrough(triangle[k], unitOrZero(glm::cross(triangle[(k + 1) % 3] - triangle[k], normal)));
            if (heightAbove(side, inner) < -m_tolerance / 4 && heightAbove(side, outer) > furthestOut) {
                furthestOut = heightAbove(side, outer);
                best = side;
            }
        }
        return best;
    }

    const TriangleTree& m_to;
    double m_tolerance;
    std::size_t m_piecesLeft;
    const JobControl& m_job;
    std::uint32_t m_nearest = 0;
    std::vector<ConvexPolygon> m_pending;
};

} // namespace

std::vector<SurfacePoint> spreadPoints(const Triangles& triangles, std::size_t count, const JobControl& job)
{
    Buffer<double> areas(triangles.corners.size());
    parallelForEach(areas.size(), withoutProgress(job), [&](std::size_t triangle) {
        areas[triangle] = glm::length(areaNormal(triangles.positions, triangles.corners[triangle]));
    });
    std::partial_sum(areas.begin(), areas.end(), areas.begin());
    std::vector<SurfacePoint> points;
    for (std::size_t index = 0; index < count; ++index) {
        const double wanted = areas.end()[-1] * (double(index) + 0.5) / double(count);
        // The R2 sequence, folded into the triangle.
        glm::vec2 within = glm::fract(0.5 + double(index) * glm::dvec2(0.7548776662466927, 0.5698402909980532));
        within = within.x + within.y > 1 ? 1.0F - within : within;
        points.push_back({std::uint32_t(std::ranges::lower_bound(areas, wanted) - areas.begin()),
                          {1 - within.x - within.y, within}});
    }
    return points;
}

std::vector<double> distancesOf(std::span<const SurfacePoint> points, const Triangles& triangles,
                                const TriangleTree& to, const JobControl& job)
{
    std::vector<double> distances(points.size());
    parallelFor(points.size(), 1024, job, [&](std::size_t begin, std::size_t end) {
        TriangleTree::Nearest nearest;
        for (std::size_t index = begin; index < end; ++index) {
            nearest = to.nearest(triangles.at(points[index]), nearest.triangle);
            distances[index] = nearest.distance;
        }
    });
    return distances;
}

double furthestFrom(const Triangles& triangles, const TriangleTree& to, const HausdorffSearch& search,
                    const JobControl& job)
{
    // Each chunk raises a bound of its own, so the result is the same on any number of threads.
    constexpr std::size_t grain = 256;
    std::vector<double> ofChunks(chunkCount(triangles.corners.size(), grain) + 1, search.known);
    const JobControl silent = withoutProgress(job);
    parallelFor(triangles.corners.size(), grain, job, [&](std::size_t begin, std::size_t end) {
        FurthestPointSearch chunk(to, search, silent);
        for (std::size_t triangle = begin; triangle < end; ++triangle)
            chunk.add(triangles[triangle]);
        ofChunks[begin / grain] = chunk.furthest;
    });
    return std::ranges::max(ofChunks);
}

} // namespace tessera::inline measuring
