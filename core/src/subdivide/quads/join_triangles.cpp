// Exporters write the two halves of a quad one after the other, which tells more than their shape can. Where an
// optimiser has shuffled them, the squarest pairs are taken first, and then their neighbours.

#include "subdivide/quads/join_triangles.h"

#include "base/parallel.h"
#include "mesh/faces.h"
#include "mesh/normals.h"

#include <numbers>
#include <queue>

namespace tessera::inline subdivision {
namespace {

constexpr std::uint32_t unpaired = UINT32_MAX;

/// Two triangles on one edge.
struct Pair {
    std::array<std::uint32_t, 2> halfEdges;
    /// 1 for a flat rectangle, and 0 or less for what would hardly pass for a quad.
    float quality;
};

/// For each triangle, the pair that it is in.
using Pairing = std::vector<std::uint32_t>;

class Joiner {
public:
    Joiner(const Mesh& mesh, std::optional<double> creaseAngle)
        : m_mesh(mesh), m_pairOfHalfEdge(3 * mesh.triangles.size(), unpaired)
    {
        // Normals that are shared say that the edge is smooth. Without any, hard edges are guessed as elsewhere.
        const double steepest =
            glm::radians(creaseAngle.value_or(mesh.find(attribute::normal) ? 150 : usualCreaseAngle)) + 1e-5;
        const EdgeValues creases = creasesOf(mesh);
        for (const EdgeUse& use : findEdgeUses(mesh.triangles, findEdges(mesh.triangles))) {
            if (use.isInner(mesh.triangles) && creases.at(endsOf(mesh.triangles, use.halfEdges[0])) == 0)
                consider(use.halfEdges, steepest);
        }
    }

    [[nodiscard]] Pairing pair(const JobControl& job) const
    {
        Pairing inOrder = pairInOrder();
        Pairing byShape(m_mesh.triangles.size(), unpaired);
        pairByShape(byShape, job);
        const bool isNearlyWhole = 20 * std::size_t(std::ranges::count(inOrder, unpaired)) <= inOrder.size();
        if (!isNearlyWhole && worthOf(inOrder) < 0.95 * worthOf(byShape))
            return byShape;
        pairByShape(inOrder, job);
        return inOrder;
    }

    [[nodiscard]] const Pair& operator[](std::uint32_t pair) const { return m_pairs[pair]; }

private:
    void consider(const std::array<std::uint32_t, 2>& halfEdges, double steepest)
    {
        const auto& triangles = m_mesh.triangles;
        const std::array corners = {
            startOf(triangles, halfEdges[0]), startOf(triangles, previousHalfEdge(halfEdges[1])),
            startOf(triangles, halfEdges[1]), startOf(triangles, previousHalfEdge(halfEdges[0]))};
        const glm::dvec3 first = areaNormal(m_mesh.positions, triangles[halfEdges[0] / 3]);
        const glm::dvec3 second = areaNormal(m_mesh.positions, triangles[halfEdges[1] / 3]);
        const double fold = angleBetween(first, second);
        if (corners[1] == corners[3] || fold > steepest)
            return;
        constexpr double rightAngle = std::numbers::pi / 2;
        double skew = 0;
        for (std::size_t k = 0; k < 4; ++k) {
            const glm::dvec3 corner = m_mesh.positions[corners[k]];
            const glm::dvec3 ahead = glm::dvec3(m_mesh.positions[corners[(k + 1) % 4]]) - corner;
            const glm::dvec3 behind = glm::dvec3(m_mesh.positions[corners[(k + 3) % 4]]) - corner;
            const bool isReflex = glm::dot(glm::cross(ahead, behind), first + second) < 0;
            skew += isReflex ? 2 * rightAngle : std::abs(angleBetween(ahead, behind) - rightAngle);
        }
        m_pairOfHalfEdge[halfEdges[0]] = m_pairOfHalfEdge[halfEdges[1]] = std::uint32_t(m_pairs.size());
        m_pairs.push_back({halfEdges, float(1 - (skew / 3 + fold / 2) / rightAngle)});
    }

    /// Every pair counts for more than its shape does, as leaving triangles over is the surest sign of a wrong pairing.
    [[nodiscard]] double worthOf(std::uint32_t pair) const
    {
        return pair == unpaired ? 0 : 1 + std::max(m_pairs[pair].quality, -0.5F);
    }

    [[nodiscard]] double worthOf(const Pairing& pairing) const
    {
        double worth = 0;
        for (const std::uint32_t pair : pairing)
            worth += worthOf(pair);
        return worth;
    }

    [[nodiscard]] std::uint32_t pairWithPrevious(std::size_t triangle) const
    {
        for (const std::uint32_t pair : std::span(m_pairOfHalfEdge).subspan(3 * triangle, 3)) {
            if (pair != unpaired && m_pairs[pair].halfEdges[0] / 3 + 1 == triangle)
                return pair;
        }
        return unpaired;
    }

    /// The best of all pairings of triangles that follow each other.
    [[nodiscard]] Pairing pairInOrder() const
    {
        const std::size_t count = m_mesh.triangles.size();
        std::vector<double> bestOfFirst(count + 1);
        for (std::size_t end = 2; end <= count; ++end)
            bestOfFirst[end] =
                std::max(bestOfFirst[end - 1], bestOfFirst[end - 2] + worthOf(pairWithPrevious(end - 1)));
        Pairing pairing(count, unpaired);
        for (std::size_t end = count; end >= 2; --end) {
            if (bestOfFirst[end] > bestOfFirst[end - 1]) {
                pairing[end - 1] = pairing[end - 2] = pairWithPrevious(end - 1);
                --end;
            }
        }
        return pairing;
    }

    [[nodiscard]] bool isFree(std::uint32_t pair, const Pairing& pairing) const
    {
        constexpr float poorest = 0.2F;
        return pair != unpaired && m_pairs[pair].quality > poorest &&
               pairing[m_pairs[pair].halfEdges[0] / 3] == unpaired &&
               pairing[m_pairs[pair].halfEdges[1] / 3] == unpaired;
    }

    /// A triangle that has lost a possible partner to a new quad is the likelier to belong with another.
    void pairByShape(Pairing& pairing, const JobControl& job) const
    {
        constexpr float forEachLost = 0.2F;
        std::vector<float> priorities(m_pairs.size());
        std::priority_queue<std::pair<float, std::uint32_t>> queue;
        for (std::uint32_t pair = 0; pair < m_pairs.size(); ++pair) {
            if (isFree(pair, pairing))
                queue.emplace(priorities[pair] = m_pairs[pair].quality, pair);
        }
        const auto pairsOf = [&](std::uint32_t halfEdge) {
            return std::span(m_pairOfHalfEdge).subspan(halfEdge - halfEdge % 3, 3);
        };
        const auto favourOthersOf = [&](const Pair& lost) {
            for (const std::uint32_t halfEdge : lost.halfEdges) {
                for (const std::uint32_t other : pairsOf(halfEdge)) {
                    if (isFree(other, pairing))
                        queue.emplace(priorities[other] += forEachLost, other);
                }
            }
        };
        while (!queue.empty()) {
            checkpoint(job, 0);
            const std::uint32_t pair = queue.top().second;
            queue.pop();
            if (!isFree(pair, pairing))
                continue;
            const std::array<std::uint32_t, 2> halfEdges = m_pairs[pair].halfEdges;
            pairing[halfEdges[0] / 3] = pairing[halfEdges[1] / 3] = pair;
            for (const std::uint32_t halfEdge : halfEdges) {
                for (const std::uint32_t lost : pairsOf(halfEdge)) {
                    if (lost != unpaired)
                        favourOthersOf(m_pairs[lost]);
                }
            }
        }
    }

    const Mesh& m_mesh;
    std::vector<Pair> m_pairs;
    std::vector<std::uint32_t> m_pairOfHalfEdge;
};

} // namespace

std::size_t joinTriangles(Mesh& mesh, std::optional<double> creaseAngle, const JobControl& job)
{
    const Joiner joiner(mesh, creaseAngle);
    const Pairing pairing = joiner.pair(withoutProgress(job));
    Mesh joined;
    const auto append = [&](std::size_t triangle) {
        joined.triangles.push_back(mesh.triangles[triangle]);
        if (hasCreases(mesh))
            joined.sharpness.push_back(mesh.sharpness[triangle]);
    };
    for (std::size_t triangle = 0; triangle < pairing.size(); ++triangle) {
        const bool isAlone = pairing[triangle] == unpaired;
        if (!isAlone && joiner[pairing[triangle]].halfEdges[0] / 3 != triangle)
            continue;
        append(triangle);
        if (!isAlone)
            append(joiner[pairing[triangle]].halfEdges[1] / 3);
        joined.polygonSizes.push_back(isAlone ? 3 : 4);
    }
    const std::size_t paired = 2 * (joined.triangles.size() - joined.polygonSizes.size());
    if (paired > 0) {
        mesh.triangles = std::move(joined.triangles);
        copyFaceMarks(joined, mesh);
    }
    return paired;
}

} // namespace tessera::inline subdivision
