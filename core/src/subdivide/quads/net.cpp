#include "subdivide/quads/net.h"

#include "base/parallel.h"
#include "mesh/edges.h"
#include "subdivide/smoothing/sharp_rules.h"

#include <algorithm>

namespace tessera::inline subdivision {

Net::Net(const Polygons& polygons, std::size_t vertexCount)
    : vertices(vertexCount), firstRegular(vertexCount), corners(polygons.corners)
{
    const auto isNoQuad = [](Index start, Index end) { return end - start != 4; };
    if (std::ranges::adjacent_find(polygons.starts, isNoQuad) != polygons.starts.end()) {
        starts = polygons.starts;
        faces.resize(corners.size());
        for (Index face = 0; face < polygons.size(); ++face)
            std::fill(faces.data() + starts[face], faces.data() + starts[face + 1], face);
    }
    const auto keyOf = [&](std::size_t halfEdge) { return edgeKey(corners[halfEdge], corners[next(Index(halfEdge))]); };
    Groups edges = groupEqual(
        corners.size(), [&](std::size_t halfEdge) { return mixHash(mixHash(0, keyOf(halfEdge)), 0); },
        [&](std::size_t a, std::size_t b) { return keyOf(a) == keyOf(b); });
    edgeOf = std::move(edges.groupOf);
    halfEdges.resize(edges.first.size());
    for (Index halfEdge = 0; halfEdge < corners.size(); ++halfEdge)
        halfEdges[edgeOf[halfEdge]] = {edges.first[edgeOf[halfEdge]], halfEdge};
}

Net Net::split(const JobControl& job) const
{
    Net fine;
    fine.vertices = pointCount();
    fine.firstRegular = starts.empty() ? firstRegular : fine.vertices;
    fine.corners.resize(4 * corners.size());
    fine.edgeOf.resize(4 * corners.size());
    const auto firstInner = Index(2 * halfEdges.size());
    fine.halfEdges.resize(firstInner + corners.size());
    const auto halfAt = [&](Index halfEdge, Index vertex) {
        return 2 * edgeOf[halfEdge] + (corners[halfEdges[edgeOf[halfEdge]][0]] == vertex ? 0 : 1);
    };
    parallelForEach(corners.size(), withoutProgress(job), [&](std::size_t index) {
        const auto corner = Index(index);
        const Index before = previous(corner);
        const Quad quad = quadAt(corner);
        const Quad edges = {halfAt(corner, quad[0]), firstInner + corner, firstInner + before, halfAt(before, quad[0])};
        std::ranges::copy(quad, &fine.corners[4 * index]);
        std::ranges::copy(edges, &fine.edgeOf[4 * index]);
        fine.halfEdges[firstInner + corner] = {4 * corner + 1, 4 * next(corner) + 2};
    });
    parallelForEach(halfEdges.size(), withoutProgress(job), [&](std::size_t edge) {
        const auto [first, last] = halfEdges[edge];
        const bool runAlike = corners[first] == corners[last];
        const std::array<Index, 2> ofLast = {4 * last, 4 * next(last) + 3};
        fine.halfEdges[2 * edge] = {4 * first, ofLast[runAlike ? 0 : 1]};
        fine.halfEdges[2 * edge + 1] = {4 * next(first) + 3, ofLast[runAlike ? 1 : 0]};
    });
    for (const auto& [edge, sharpness] : creases) {
        if (const float left = sharpnessAfter(sharpness, 1); left > 0)
            fine.creases.insert(fine.creases.end(), {{2 * edge, left}, {2 * edge + 1, left}});
    }
    for (const auto& [vertex, sharpness] : sharpVertices) {
        if (const float left = sharpnessAfter(sharpness, 1); left > 0)
            fine.sharpVertices.emplace_back(vertex, left);
    }
    return fine;
}

} // namespace tessera::inline subdivision
