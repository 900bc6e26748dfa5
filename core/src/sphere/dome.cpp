// Faces are taken from the top down, by their centres. Of all the rims that this goes through, the dome gets the one
// that is nearest to the height and most level.

#include "base/parallel.h"
#include "sphere/half_edge_mesh.h"

#include <algorithm>

namespace tessera::inline spheres {
namespace {

/// Faces that mirror each other differ by no more, and go together.
constexpr double sameHeight = 1e-6;

/// For each face, its turn from the top down, counting from 0.
std::vector<std::size_t> findTurns(const HalfEdgeMesh& whole)
{
    std::vector<std::pair<double, std::size_t>> byDepth;
    for (std::size_t face = 0; face < whole.faces.size(); ++face) {
        double sum = 0;
        for (const std::uint32_t corner : whole.faces[face])
            sum += whole.points[corner].y;
        byDepth.emplace_back(-sum / double(whole.faces[face].size()), face);
    }
    std::ranges::sort(byDepth);
    std::vector<std::size_t> turns(byDepth.size());
    double depthOfTurn = byDepth[0].first;
    std::size_t turn = 0;
    for (const auto& [depth, face] : byDepth) {
        if (depth > depthOfTurn + sameHeight) {
            depthOfTurn = depth;
            ++turn;
        }
        turns[face] = turn;
    }
    return turns;
}

std::size_t findLastTurn(const HalfEdgeMesh& whole, const std::vector<std::size_t>& turns, double height)
{
    // How each turn changes the number of the rim's vertices, the sum of their heights and that of the squares.
    std::vector<glm::dvec3> changes(std::ranges::max(turns) + 1, glm::dvec3(0));
    for (std::uint32_t halfEdge = 0; halfEdge < whole.twins.size(); ++halfEdge) {
        const std::size_t opens = turns[whole.faceOf[halfEdge]];
        const std::size_t closes = turns[whole.faceOf[whole.twins[halfEdge]]];
        if (const double y = whole.startOf(halfEdge).y; opens < closes) {
            changes[opens] += glm::dvec3(1, y, y * y);
            changes[closes] -= glm::dvec3(1, y, y * y);
        }
    }
    std::size_t best = 0;
    double leastCost = HUGE_VAL;
    glm::dvec3 sums(0);
    for (std::size_t turn = 0; turn + 1 < changes.size(); ++turn) {
        sums += changes[turn];
        const double mean = sums.y / sums.x;
        const double spread = std::sqrt(std::max(sums.z / sums.x - mean * mean, 0.0));
        // A zigzag between two rings must cost more than either. Of two that are as good, the taller dome wins.
        if (const double cost = std::abs(mean - height) + 2 * spread; cost < leastCost + sameHeight) {
            leastCost = cost;
            best = turn;
        }
    }
    return best;
}

} // namespace

SphereFaces cutAt(const HalfEdgeMesh& whole, double height, const JobControl& job)
{
    const std::vector<std::size_t> turns = findTurns(whole);
    checkpoint(job, 0.4);
    const std::size_t lastTurn = findLastTurn(whole, turns, height);
    SphereFaces dome;
    Buffer<std::uint32_t> numbers(whole.points.size(), HalfEdgeMesh::none);
    for (std::size_t face = 0; face < turns.size(); ++face) {
        if (turns[face] > lastTurn)
            continue;
        for (const std::uint32_t corner : whole.faces[face]) {
            if (numbers[corner] == HalfEdgeMesh::none) {
                numbers[corner] = std::uint32_t(dome.points.size());
                dome.points.push_back(whole.points[corner]);
            }
            dome.faces.corners.push_back(numbers[corner]);
        }
        dome.faces.starts.push_back(std::uint32_t(dome.faces.corners.size()));
    }
    return dome;
}

} // namespace tessera::inline spheres
