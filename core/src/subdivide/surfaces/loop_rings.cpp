#include "subdivide/surfaces/loop_rings.h"

#include "base/parallel.h"

#include <algorithm>

namespace tessera::inline subdivision {
namespace {

/// The two ends of an edge.
glm::uvec2 lowerAndHigher(const WeldedSurface& surface, std::size_t edge)
{
    const auto [start, end] = endsOf(surface.triangles, surface.edges.first[edge]);
    return {std::min(start, end), std::max(start, end)};
}

/// How much of the way to each neighbour that counts a vertex goes in the end.
float limitWeight(const VertexMask& mask, std::uint32_t neighbours)
{
    if (mask.weight == 0)
        return 0;
    return mask.isOnCrease ? 1.0F / 6 : 1 / (0.375F / mask.weight + float(neighbours));
}

} // namespace

glm::vec3 LoopRings::spoke(std::size_t vertex, std::size_t edge, int level) const
{
    return at(vertex, level, m_spokeOf[edge][lowerAndHigher(m_surface, edge).x == vertex ? 0 : 1]);
}

LoopRings::LoopRings(const WeldedSurface& surface, const LoopRules& rules, std::span<const glm::vec3> cage,
                     const JobControl& job)
    : m_surface(surface), m_spokeOf(surface.uses.size(), glm::uvec2(0))
{
    struct Spoke {
        std::uint32_t vertex;
        std::uint32_t edge;
        std::uint32_t point;
    };
    Buffer<Spoke> spokes;
    Buffer<std::uint32_t> valences(cage.size(), 0);
    std::vector<bool> moves(cage.size());
    for (std::uint32_t edge = 0; edge < surface.uses.size(); ++edge) {
        const glm::uvec2 ends = lowerAndHigher(surface, edge);
        for (int end = 0; end < 2 && surface.uses[edge].count > 0; ++end) {
            m_spokeOf[edge][end] = ++valences[ends[end]];
            spokes.push_back({ends[end], edge, m_spokeOf[edge][end]});
            moves[ends[end]] = moves[ends[end]] || cage[ends.x] != cage[ends.y];
        }
    }
    // The centre has one more level, which is its limit.
    m_first.push_back(0);
    for (std::size_t vertex = 0; vertex < cage.size(); ++vertex)
        m_first.push_back(m_first[vertex] + (moves[vertex] ? (valences[vertex] + 1) * std::size_t(levels) + 1 : 0));
    m_points.resize(m_first[cage.size()]);

    const auto centreAt = [&](std::size_t vertex, int level) {
        return level == 0 ? glm::vec3(0) : centre(vertex, level);
    };
    const auto spokeAt = [&](std::size_t vertex, std::size_t edge, int level) {
        const glm::uvec2 ends = lowerAndHigher(surface, edge);
        return level == 0 ? cage[ends.x + ends.y - vertex] - cage[vertex] : spoke(vertex, edge, level);
    };
    Buffer<glm::vec3> pulls(cage.size());
    for (int level = 0; level <= levels; ++level) {
        checkpoint(job, double(level) / levels);
        std::ranges::fill(pulls, glm::vec3(0));
        for (const Spoke& own : spokes) {
            if (isStill(own.vertex))
                continue;
            const glm::vec3 middle = centreAt(own.vertex, level);
            const glm::vec3 neighbour = spokeAt(own.vertex, own.edge, level);
            if (rules.isCrease[own.edge] || !rules.vertexMasks[own.vertex].isOnCrease)
                pulls[own.vertex] += neighbour - middle;
            if (level == levels)
                continue;
            glm::vec3& next = m_points[m_first[own.vertex] + own.point * std::size_t(levels) + std::size_t(level) + 1];
            if (rules.isCrease[own.edge]) {
                next = oddCreasePoint(middle + neighbour);
                continue;
            }
            const auto [left, right] = surface.uses[own.edge].halfEdges;
            next = oddPoint(middle + neighbour, spokeAt(own.vertex, edgeBeside(surface, left, own.vertex), level) +
                                                    spokeAt(own.vertex, edgeBeside(surface, right, own.vertex), level));
        }
        for (std::size_t vertex = 0; vertex < cage.size(); ++vertex) {
            const VertexMask& mask = rules.vertexMasks[vertex];
            if (!isStill(vertex))
                m_points[m_first[vertex] + std::size_t(level)] =
                    centreAt(vertex, level) +
                    pulls[vertex] * (level < levels ? mask.weight : limitWeight(mask, valences[vertex]));
        }
    }
}

} // namespace tessera::inline subdivision
