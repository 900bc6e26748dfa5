// A ray comes in from outside, as from a cage, and takes the first fine face that looks towards it. So it never takes
// the far side of a thin part, or the near side of a neighbour. It starts as far out as the two surfaces are measured
// to be apart, but short of any other coarse face, to which the detail beyond belongs.

#include "maps/projection.h"

#include "base/parallel.h"
#include "measure/hausdorff.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

namespace tessera::inline maps {
namespace {

constexpr float rounding = 2e-6F;

} // namespace

Projection::Projection(std::span<const Mesh* const> coarseMeshes, const FineSurface& surface, float furthest,
                       const JobControl& job)
    : fine(surface), coarse(coarseMeshes), m_coarseTree(coarse.positions, coarse.triangles, job), m_furthest(furthest)
{
    findDirections();
    findReach(job);
}

void Projection::findDirections()
{
    const Buffer<glm::vec3>& positions = coarse.positions;
    const Groups places = groupEqual(
        positions.size(), [&](std::size_t vertex) { return hashOf(positions[vertex]); },
        [&](std::size_t a, std::size_t b) { return positions[a] == positions[b]; });
    const Buffer<glm::vec3> normals = findFaceNormals(coarse.triangles, positions, {.threads = 1});
    Buffer<glm::vec3> sums(places.first.size(), glm::vec3(0));
    m_directions.resize(3 * normals.size());
    for (std::size_t corner = 0; corner < m_directions.size(); ++corner)
        sums[places.groupOf[startOf(coarse.triangles, corner)]] +=
            normals[corner / 3] * float(cornerAngle(positions, coarse.triangles, corner));
    for (std::size_t corner = 0; corner < m_directions.size(); ++corner) {
        // At a blade's edge, or between two faces back to back, the mean would graze the face or point into it.
        constexpr float leastCosine = 0.4F;
        const glm::vec3& own = normals[corner / 3];
        const glm::vec3& sum = sums[places.groupOf[startOf(coarse.triangles, corner)]];
        const glm::vec3 mean = glm::length(sum) > 1e-3F ? glm::normalize(sum) : own;
        m_directions[corner] = unitOr(mean + own * std::max(0.0F, leastCosine - glm::dot(mean, own)), {0, 1, 0});
    }
}

void Projection::findReach(const JobControl& job)
{
    const std::size_t count = std::min<std::size_t>(64 + 4 * fine.joined.triangles.size(), 16384);
    const auto reachFrom = [&](const JoinedMeshes& from, const TriangleTree& to) {
        const Triangles triangles{from.positions, from.triangles};
        std::vector<double> distances = distancesOf(spreadPoints(triangles, count, job), triangles, to, job);
        std::ranges::sort(distances);
        // A piece that only one of them has must not draw the rays far out.
        return float(std::min(1.5 * distances.back(), 4 * distances[count * 19 / 20] + 0.01));
    };
    m_reach = std::clamp(std::max(reachFrom(coarse, fine.tree), reachFrom(fine.joined, m_coarseTree)), 10 * rounding,
                         m_furthest);
}

TriangleTree::Segment Projection::segmentAt(const SamplePoint& onCoarse) const
{
    const glm::vec3* directions = &m_directions[3 * std::size_t{onCoarse.triangle}];
    return {glm::mat3(m_coarseTree.cornersOf(onCoarse.triangle)) * onCoarse.weights,
            -roughUnitOr(glm::mat3(directions[0], directions[1], directions[2]) * onCoarse.weights, directions[0]),
            -m_reach, m_reach};
}

Projection::Place Projection::find(const SamplePoint& onCoarse, const Place& last) const
{
    using Sides = TriangleTree::Sides;
    TriangleTree::Segment segment = segmentAt(onCoarse);
    std::optional<TriangleTree::Hit> hit = fine.tree.firstHit(segment, Sides::Front);
    if (hit && hit->along < -rounding) {
        if (const auto above =
                m_coarseTree.firstHit({segment.origin, -segment.direction, rounding, -2 * hit->along}, Sides::Both)) {
            segment.from = -above->along / 2;
            hit = fine.tree.firstHit(segment, Sides::Front);
        }
    }
    if (hit)
        return {{hit->triangle, hit->weights}, true, hit->along};

    const TriangleTree::Nearest nearest = fine.tree.nearest(segment.origin, last.point.triangle, 0);
    const auto facesIt = [&](std::uint32_t triangle) {
        return glm::dot(areaNormal(fine.joined.positions, fine.joined.triangles[triangle]),
                        glm::dvec3(segment.direction)) < 0;
    };
    if (nearest.distance > m_furthest || facesIt(nearest.triangle))
        return {{nearest.triangle, nearest.weights}, nearest.distance <= m_furthest};
    const double within = nearest.distance + std::min(m_reach, 0.01F);
    const TriangleTree::Nearest facing =
        fine.tree.nearest(segment.origin, nearest.triangle, 0, std::cref(facesIt), within);
    return facing.distance < within ? Place{{facing.triangle, facing.weights}, true}
                                    : Place{{nearest.triangle, nearest.weights}, false};
}

Projection::Place Projection::findBeside(const SamplePoint& onCoarse, const Place& last) const
{
    const auto hit = fine.tree.hitOn(last.point.triangle, segmentAt(onCoarse), TriangleTree::Sides::Front);
    return hit ? Place{{hit->triangle, hit->weights}, true, hit->along} : find(onCoarse, last);
}

std::optional<Projection::Place> Projection::findBehind(const SamplePoint& onCoarse, const Place& front) const
{
    TriangleTree::Segment segment = segmentAt(onCoarse);
    if (const auto below = m_coarseTree.firstHit({segment.origin, segment.direction, rounding, 2 * m_reach},
                                                 TriangleTree::Sides::Front))
        segment.to = below->along / 2;
    segment.from = front.depth + rounding;
    const auto hit = segment.from < segment.to ? fine.tree.firstHit(segment, TriangleTree::Sides::Front) : std::nullopt;
    return hit ? std::optional(Place{{hit->triangle, hit->weights}, true, hit->along}) : std::nullopt;
}

} // namespace tessera::inline maps
