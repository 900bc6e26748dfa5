// Each pass ranks all edges, and collapses the cheapest that share no vertex. Nothing looks for crossings meanwhile,
// which would take most of the time. A copy is kept now and then, and the last one that has none is the result.

#include "simplify/sweep.h"

#include "base/parallel.h"
#include "simplify/edits.h"

#include <bit>
#include <deque>
#include <numeric>

namespace tessera::inline simplifying {
namespace {

/// A cost's exponent and the first bits of its mantissa. Edges of one rank stay in their order, which spares the cache.
using Rank = std::uint16_t;
constexpr int droppedBits = 20;

Rank rankOf(float cost)
{
    return Rank(std::bit_cast<std::uint32_t>(std::min(cost, HUGE_VALF)) >> droppedBits & 0x7ff);
}

/// The ends of the edges that cost less than `mostCost`, cheapest first, up to about `most` of them.
Buffer<glm::uvec2> rankEdges(const QuadricMesh& surface, float mostCost, std::size_t most, bool isRough,
                             const JobControl& job)
{
    // An inner edge is taken from the face that has its lower end first. One on a border has no other face, and its
    // ends
    // are known by these sums, which are 0 around an inner vertex.
    const Buffer<EditFace>& faces = surface.mesh.faces;
    Buffer<Index> gaps(surface.mesh.vertices.size(), 0);
    for (const EditFace& face : faces) {
        for (int k = 0; k < 3 && face.member != noIndex; ++k)
            gaps[face.vertices[k]] += face.vertices[(k + 1) % 3] - face.vertices[(k + 2) % 3];
    }
    Buffer<glm::uvec2> edges(3 * faces.size() + 1);
    std::size_t count = 0;
    for (const EditFace& face : faces) {
        for (int k = 0; k < 3 && face.member != noIndex; ++k) {
            const glm::uvec2 ends(face.vertices[k], face.vertices[(k + 1) % 3]);
            edges[count] = ends;
            count += std::size_t(ends.x < ends.y) | std::size_t(std::min(gaps[ends.x], gaps[ends.y]) != 0);
        }
    }
    Buffer<Rank> ranks(count);
    parallelForEach(count, job, [&](std::size_t edge) {
        const glm::uvec2 way = surface.wayOf(edges[edge]);
        ranks[edge] = rankOf(surface.isLocked(way.x) ? HUGE_VALF
                             : isRough               ? surface.roughCostOf(way.x, way.y)
                                                     : surface.placeByQuadrics(way.x, way.y).first);
    });

    std::vector<Index> starts(rankOf(HUGE_VALF) + 2);
    for (const Rank rank : ranks)
        ++starts[rank + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    const auto end = std::min(rankOf(mostCost), Rank(std::ranges::lower_bound(starts, most) - starts.begin()));
    Buffer<glm::uvec2> ranked(starts[end]);
    for (std::size_t edge = 0; edge < count; ++edge) {
        if (ranks[edge] < end)
            ranked[starts[ranks[edge]]++] = edges[edge];
    }
    return ranked;
}

void sweepOnce(QuadricMesh& surface, std::uint64_t budget, float mostCost, const JobControl& job)
{
    const std::size_t faces = surface.mesh.faces.size();
    const auto excess = std::size_t(double(faces) * (1 - double(budget) / double(surface.count)));
    const std::size_t offered = 1 + std::min(faces / 2, excess / 3);
    // The order of the early collapses hardly shows in the end.
    const bool isRough = surface.count / 8 > budget;
    std::vector<bool> isTouched(surface.mesh.vertices.size());
    std::size_t passed = 0;
    Edit edit;
    for (const glm::uvec2& ends : rankEdges(surface, mostCost, offered + offered / 2, isRough, job)) {
        if (passed >= offered || surface.count <= budget)
            return;
        if (isTouched[ends.x] || isTouched[ends.y]) {
            ++passed;
            continue;
        }
        const glm::uvec2 way = surface.wayOf(ends);
        if (!planCollapse(surface.mesh, way.x, way.y, Topology::Keep, edit) || edit.added.empty())
            continue;
        edit.placed = surface.placeByQuadrics(way.x, way.y).second;
        if (!keepsFacesSound(surface.mesh, edit) || !surface.apply(edit))
            continue;
        isTouched[ends.x] = isTouched[ends.y] = true;
        if (++passed % 4096 == 0)
            checkpoint(job, 0);
    }
}

} // namespace

QuadricMesh sweepDown(const std::function<QuadricMesh()>& makeInput, std::uint64_t budget, float mostCost,
                      Solids& solids, const JobControl& whole)
{
    const JobControl job = withoutProgress(whole);
    std::deque<QuadricMesh> copies;
    std::uint64_t start = 0;
    for (bool goesOn = true; goesOn;) {
        QuadricMesh surface = copies.empty() ? makeInput() : copies.back();
        start = std::max(start, surface.count);
        const std::uint64_t nextCopy = surface.count / (copies.empty() ? 6 : 2);
        do {
            const std::uint64_t before = surface.count;
            if (before > budget) {
                checkpoint(whole, double(start - before) / double(start - budget));
                sweepOnce(surface, budget, mostCost, job);
                surface.compact();
            }
            goesOn = surface.count > budget && before - surface.count > before / 100;
        } while (goesOn && surface.count > nextCopy);
        // Unlike a move, this leaves the spare memory behind.
        copies.push_back(surface);
    }
    for (; !copies.empty(); copies.pop_back()) {

        if (solids.areApartIn(copies.back().mesh, job))
            return std::move(copies.back());
    }
    solids.searchInput(job);
    return makeInput();
}

} // namespace tessera::inline simplifying
