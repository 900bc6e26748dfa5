#include "subdivide/quads/net.h"

#include "base/parallel.h"
#include "mesh/grouping.h"
#include "subdivide/smoothing/sharp_rules.h"

#include <algorithm>

namespace tessera {

Net::Net(const Polygons& polygons, std::size_t vertexCount) : vertices(vertexCount), corners(polygons.corners)
{
    const auto isNoQuad = [](Index start, Index end) { return end - start != 4; };
    if (std::ranges::adjacent_find(polygons.starts, isNoQuad) != polygons.starts.end()) {
        starts = polygons.starts;
        faces.resize(corners.size());
        for (Index face = 0; face < polygons.size(); ++face)
            std::fill(faces.data() + starts[face], faces.data() + starts[face + 1], face);
    }
    const auto keyOf = [&](std::size_t side) {
        const auto [low, high] = std::minmax(corners[side], corners[next(Index(side))]);
        return std::uint64_t{low} << 32 | high;
    };
    Groups edges = groupEqual(
        corners.size(), [&](std::size_t side) { return mixHash(mixHash(0, keyOf(side)), 0); },
        [&](std::size_t a, std::size_t b) { return keyOf(a) == keyOf(b); });
    edgeOf = std::move(edges.groupOf);
    sides.resize(edges.first.size());
    for (Index side = 0; side < corners.size(); ++side)
        sides[edgeOf[side]] = {edges.first[edgeOf[side]], side};
}

Net Net::split(const JobControl& job) const
{
    Net fine;
    fine.vertices = pointCount();
    fine.corners.resize(4 * corners.size());
    fine.edgeOf.resize(4 * corners.size());
    const auto firstInner = Index(2 * sides.size());
    fine.sides.resize(firstInner + corners.size());
    const auto halfAt = [&](Index side, Index vertex) {
        return 2 * edgeOf[side] + (corners[sides[edgeOf[side]][0]] == vertex ? 0 : 1);
    };
    parallelForEach(corners.size(), withoutProgress(job), [&](std::size_t index) {
        const auto corner = Index(index);
        const Index before = previous(corner);
        const Quad quad = quadAt(corner);
        const Quad edges = {halfAt(corner, quad[0]), firstInner + corner, firstInner + before, halfAt(before, quad[0])};
        std::ranges::copy(quad, &fine.corners[4 * index]);
        std::ranges::copy(edges, &fine.edgeOf[4 * index]);
        fine.sides[firstInner + corner] = {4 * corner + 1, 4 * next(corner) + 2};
    });
    parallelForEach(sides.size(), withoutProgress(job), [&](std::size_t edge) {
        const auto [first, last] = sides[edge];
        const bool runAlike = corners[first] == corners[last];
        const std::array<Index, 2> ofLast = {4 * last, 4 * next(last) + 3};
        fine.sides[2 * edge] = {4 * first, ofLast[runAlike ? 0 : 1]};
        fine.sides[2 * edge + 1] = {4 * next(first) + 3, ofLast[runAlike ? 1 : 0]};
    });
    for (const auto& [edge, sharpness] : creases) {
        if (const float left = sharpnessAfter(sharpness, 1); left > 0)
            fine.creases.insert(fine.creases.end(), {{2 * edge, left}, {2 * edge + 1, left}});
    }
    fine.fixed = fixed;
    return fine;
}

} // namespace tessera
