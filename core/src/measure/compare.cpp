#include <tessera/compare.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "measure/deviation.h"
#include "measure/hausdorff.h"
#include "measure/matched_poses.h"
#include "measure/placed_surface.h"
#include "model/counts.h"
#include "model/validation.h"

#include <algorithm>
#include <numeric>

namespace tessera {
namespace {

/// One of two surfaces that are compared, at rest.
struct Side {
    Side(const Model& model, std::span<const Placement> appearances, const glm::dvec3& origin, TriangleTree::Use use,
         const JobControl& job)
        : surface(model, appearances, origin, job), tree(surface.positions, surface.triangles, job, use)
    {
    }

    [[nodiscard]] Triangles triangles() const { return {surface.positions, surface.triangles}; }

    PlacedSurface surface;
    TriangleTree tree;
};

using Sides = std::array<Side, 2>;

double toleranceFor(std::span<const glm::vec3> a, std::span<const glm::vec3> b)
{
    return std::max({8 * roundingOf(a), 8 * roundingOf(b), 1e-300});
}

/// Of sampled distances.
struct DistanceSum {
    void add(std::span<const double> distances)
    {
        for (const double distance : distances) {
            largest = std::max(largest, distance);
            squares += distance * distance;
        }
        count += distances.size();
    }
    [[nodiscard]] double meanSquare() const { return squares / double(count); }

    double largest = 0;
    double squares = 0;
    std::size_t count = 0;
};

Distance distanceAtRest(const Sides& sides, std::size_t points, const JobControl& job)
{
    DistanceSum sum;
    for (std::size_t side = 0; side < 2; ++side) {
        const Triangles triangles = sides[side].triangles();
        sum.add(
            distancesOf(spreadPoints(triangles, points, job), triangles, sides[1 - side].tree, withoutProgress(job)));
    }
    HausdorffSearch search{sum.largest, toleranceFor(sides[0].surface.positions, sides[1].surface.positions)};
    for (std::size_t side = 0; side < 2; ++side)
        search.known = furthestFrom(sides[side].triangles(), sides[1 - side].tree, search,
                                    subJob(job, 0.5 * double(side), 0.5 * double(side + 1)));
    // Less than the tolerance is only rounding.
    return search.known > search.tolerance ? Distance{search.known, std::sqrt(sum.meanSquare())} : Distance();
}

/// Both surfaces in one pose.
struct PosedSides {
    PosedSides(const Sides& sides, const MatchedPoses& poses, std::size_t pose, const JobControl& job)
        : trees{sides[0].tree, sides[1].tree}
    {
        for (std::size_t side = 0; side < 2; ++side) {
            positions[side] = sides[side].surface.positionsIn(poses.pose(pose, side), job);
            triangles[side] = {positions[side], sides[side].surface.triangles};
            trees[side].refit(positions[side], job);
        }
    }

    std::array<Buffer<glm::vec3>, 2> positions;
    std::array<Triangles, 2> triangles;
    std::array<TriangleTree, 2> trees;
};

/// A vertex that a triangle has, and the other surface's nearest triangle at rest, which is a good guess in any pose.
struct VertexProbe {
    std::uint32_t vertex;
    std::uint32_t nearest;
};

std::vector<VertexProbe> probeVertices(const Side& from, const Side& to, const JobControl& job)
{
    std::vector<bool> isUsed(from.surface.positions.size());
    for (const glm::uvec3& triangle : from.surface.triangles)
        isUsed[triangle.x] = isUsed[triangle.y] = isUsed[triangle.z] = true;
    std::vector<VertexProbe> probes;
    for (std::uint32_t vertex = 0; vertex < isUsed.size(); ++vertex) {
        if (isUsed[vertex])
            probes.push_back({vertex, 0});
    }
    parallelFor(probes.size(), 4096, job, [&](std::size_t begin, std::size_t end) {
        std::uint32_t nearest = 0;
        for (VertexProbe& probe : std::span(probes).subspan(begin, end - begin))
            probe.nearest = nearest = to.tree.nearest(from.surface.positions[probe.vertex], nearest).triangle;
    });
    return probes;
}

/// Every pose is measured at its vertices and at a few other points. The worst poses are then searched all over.
void comparePoses(const Sides& sides, const MatchedPoses& poses, Comparison& result, const JobControl& job)
{
    constexpr std::size_t pointsInAPose = 512;
    constexpr std::size_t posesSearched = 16;
    const JobControl alone{.stop = job.stop, .threads = 1};
    std::array<std::vector<SurfacePoint>, 2> points;
    std::array<std::vector<VertexProbe>, 2> probes;
    for (std::size_t side = 0; side < 2; ++side) {
        points[side] = spreadPoints(sides[side].triangles(), std::max(pointsInAPose, 65536 / poses.size()), job);
        probes[side] = probeVertices(sides[side], sides[1 - side], withoutProgress(job));
    }
    std::vector<DistanceSum> sums(poses.size());
    const auto samplePoseAt = [&](std::size_t pose) {
        const PosedSides posed(sides, poses, pose, alone);
        double& largest = sums[pose].largest;
        for (std::size_t side = 0; side < 2; ++side)
            sums[pose].add(distancesOf(points[side], posed.triangles[side], posed.trees[1 - side], alone));
        for (std::size_t side = 0; side < 2; ++side) {
            for (const auto& [vertex, nearest] : probes[side])
                largest = std::max(
                    largest, posed.trees[1 - side].nearest(posed.positions[side][vertex], nearest, largest).distance);
        }
    };
    parallelForEach(poses.size(), subJob(job, 0, 0.8), samplePoseAt, 1);

    double squares = result.rest.rms * result.rest.rms;
    for (const DistanceSum& sum : sums)
        squares += sum.meanSquare();
    result.poses += poses.size();
    result.posed.rms = std::sqrt(squares / double(result.poses));

    std::vector<std::size_t> worst(poses.size());
    std::iota(worst.begin(), worst.end(), 0);
    std::ranges::stable_sort(worst, std::greater(), [&](std::size_t pose) { return sums[pose].largest; });
    worst.resize(std::min(worst.size(), posesSearched));
    for (std::size_t rank = 0; rank < worst.size(); ++rank) {
        checkpoint(job, 0.8 + 0.2 * double(rank) / double(worst.size()));
        const PosedSides posed(sides, poses, worst[rank], job);
        HausdorffSearch search{std::max(result.posed.max, sums[worst[rank]].largest),
                               toleranceFor(posed.positions[0], posed.positions[1])};
        for (std::size_t side = 0; side < 2; ++side)
            search.known = furthestFrom(posed.triangles[side], posed.trees[1 - side], search, withoutProgress(job));
        if (search.known > 1.005 * result.posed.max + search.tolerance)
            result.worstPose = poses.nameOf(worst[rank]);
        result.posed.max = search.known > search.tolerance ? search.known : result.posed.max;
    }
    result.posed.rms = std::min(result.posed.rms, result.posed.max);
}

double sampleFurthest(const Side& from, const Side& to, HausdorffSearch search, const JobControl& job)
{
    constexpr std::size_t pointsByArea = 2048;
    constexpr std::size_t pointsByCount = 2048;
    constexpr std::size_t placesSearched = 4;
    constexpr std::uint32_t trianglesAround = 32;
    const Triangles triangles = from.triangles();
    std::vector<SurfacePoint> points = spreadPoints(triangles, pointsByArea, job);
    // Smoothing moves the corners of small triangles most. An odd step does not fall into the rhythm of a level.
    const std::size_t corners = 3 * triangles.corners.size();
    for (std::size_t corner = 0; corner < corners; corner += 6 * (corners / pointsByCount / 6) + 1)
        points.push_back({std::uint32_t(corner / 3), glm::mat3(1)[int(corner % 3)]});
    std::vector<double> distances = distancesOf(points, triangles, to.tree, job);
    search.known = std::max(search.known, std::ranges::max(distances));
    search.mostPieces = 256;
    for (std::size_t place = 0; place < placesSearched; ++place) {
        const auto furthest = std::ranges::max_element(distances);
        *furthest = 0;
        const std::uint32_t triangle = points[std::size_t(furthest - distances.begin())].triangle;
        const std::span<const glm::uvec3> rest = triangles.corners.subspan(triangle);
        const std::size_t before = std::min(triangle, trianglesAround);
        for (const auto around : {rest.first(std::min<std::size_t>(rest.size(), trianglesAround)),
                                  triangles.corners.subspan(triangle - before, before)})
            search.known = furthestFrom({triangles.positions, around}, to.tree, search, job);
    }
    return search.known;
}

Side shownSide(const Model& model, const glm::dvec3& origin, const char* which, std::uint64_t maxTriangles,
               const JobControl& job)
{
    const std::uint64_t triangles = countShownMeshes(model).triangles;
    if (triangles == 0)
        throw OptionError(std::string("The ") + which + " model shows no triangle, so there is nothing to compare.");
    requireTriangles(double(triangles), maxTriangles, std::string("The ") + which + " model");
    return {model, shownPlacements(model), origin, TriangleTree::Use::ManyQueries, job};
}

} // namespace

Comparison compare(const Model& a, const Model& b, const JobControl& job, std::uint64_t maxTriangles)
{
    return compareInPoses(a, b, usualMoments, maxTriangles, job);
}

Comparison measuring::compareInPoses(const Model& a, const Model& b, std::size_t mostMoments,
                                     std::uint64_t maxTriangles, const JobControl& job)
{
    validate(a);
    validate(b);
    const glm::dvec3 origin = originNear(a);
    const Sides sides = {shownSide(a, origin, "first", maxTriangles, job),
                         shownSide(b, origin, "second", maxTriangles, job)};
    // A pose takes a time that goes with the triangles.
    const std::size_t triangles = sides[0].surface.triangles.size() + sides[1].surface.triangles.size();
    const MatchedPoses poses(a, b, std::clamp<std::size_t>(200'000'000 / triangles, 32, mostMoments));
    const double atRest = poses.size() == 0 ? 1 : 0.2;
    const Distance rest = distanceAtRest(sides, 65536, subJob(job, 0, atRest));
    Comparison result{.rest = rest, .posed = rest, .warnings = poses.warnings};
    if (poses.size() > 0)
        comparePoses(sides, poses, result, subJob(job, atRest, 1));
    return result;
}

double measuring::deviationOf(const Model& input, const Model& result, Search search, const JobControl& job)
{
    const bool isSampled = search == Search::Sampled && countMeshes(result).triangles > 10'000;
    const auto use = isSampled ? TriangleTree::Use::FewQueries : TriangleTree::Use::ManyQueries;
    const glm::dvec3 origin = originNear(input);
    const Sides sides = {Side(input, largestOfEachShape(input, shownPlacements(input)), origin, use, job),
                         Side(result, largestOfEachShape(result, shownPlacements(result)), origin, use, job)};
    if (sides[0].surface.triangles.empty() || sides[1].surface.triangles.empty())
        return 0;
    const double tolerance = toleranceFor(sides[0].surface.positions, {});
    double furthest = isSampled ? 0 : distanceAtRest(sides, 1024, job).max;
    for (std::size_t side = 0; isSampled && side < 2; ++side)
        furthest = sampleFurthest(sides[1 - side], sides[side], {furthest, tolerance}, withoutProgress(job));
    return furthest > tolerance ? furthest : 0;
}

std::vector<Buffer<float>> distancesOfTriangles(const Model& model, const Model& from, const JobControl& job)
{
    validate(model, Validation::Geometry);
    validate(from, Validation::Geometry);
    const glm::dvec3 origin = originNear(from);
    const PlacedSurface surface(model, largestOfEachShape(model, shownPlacements(model)), origin, job);
    const Side other(from, largestOfEachShape(from, shownPlacements(from)), origin, TriangleTree::Use::ManyQueries,
                     job);
    std::vector<Buffer<float>> distances;
    std::vector<std::size_t> firstOfShape;
    for (const Shape& shape : model.shapes) {
        firstOfShape.push_back(distances.size());
        for (const Primitive& primitive : shape.primitives)
            distances.emplace_back(primitive.mesh.triangles.size(), 0.0F);
    }
    const Triangles triangles{surface.positions, surface.triangles};
    for (const PlacedSurface::Member& member : surface.members) {
        Buffer<float>& own = distances[firstOfShape[member.placement.shape] + member.primitive];
        const auto all = double(surface.triangles.size());
        const JobControl part =
            subJob(job, member.firstTriangle / all, double(member.firstTriangle + own.size()) / all);
        parallelFor(other.surface.triangles.empty() ? 0 : own.size(), 1024, part,
                    [&](std::size_t begin, std::size_t end) {
                        TriangleTree::Nearest nearest;
                        for (std::size_t triangle = begin; triangle < end; ++triangle) {
                            const glm::dmat3 corners = triangles[member.firstTriangle + triangle];
                            for (const glm::dvec3& point :
                                 {corners * glm::dvec3(1.0 / 3), corners[0], corners[1], corners[2]}) {
                                nearest = other.tree.nearest(point, nearest.triangle, own[triangle]);
                                own[triangle] = std::max(own[triangle], float(nearest.distance));
                            }
                        }
                    });
    }
    return distances;
}

} // namespace tessera
