// A level needs no topology of its own: inside a face and along an edge the grid is regular, so only the old
// vertices have stencils that vary.

#include "subdivide/loop_rules.h"

#include "base/parallel.h"

#include <glm/glm.hpp>

#include <numbers>

namespace tessera {

struct LoopRules::Step {
    TessellationGrid coarse;
    TessellationGrid fine;
    const glm::vec3* in;
    glm::vec3* out;
    std::vector<std::uint32_t> innerRows;
};

namespace {

glm::vec3 oddPoint(const glm::vec3& ends, const glm::vec3& wings)
{
    return ends * 0.375F + wings * 0.125F;
}

glm::vec3 evenPoint(const glm::vec3& old, const glm::vec3& sixNeighbours)
{
    return old * 0.625F + sixNeighbours * 0.0625F;
}

/// Writes the inner points of a face at frequency 2n from all of its points at frequency n.
void splitFace(const glm::vec3* points, std::size_t n, glm::vec3* out)
{
    const glm::vec3* below = nullptr;
    const glm::vec3* row = points;
    for (std::size_t j = 0; j < n; ++j) {
        const std::size_t last = n - j;
        const glm::vec3* above = row + last + 1;
        for (std::size_t i = 0; j > 0 && i < last; ++i) {
            if (i > 0)
                *out++ = evenPoint(row[i],
                                   (row[i - 1] + row[i + 1]) + (above[i - 1] + above[i]) + (below[i] + below[i + 1]));
            *out++ = oddPoint(row[i] + row[i + 1], above[i] + below[i + 1]);
        }
        for (std::size_t i = 0; i + 1 < last; ++i) {
            *out++ = oddPoint(row[i + 1] + above[i], row[i] + above[i + 1]);
            *out++ = oddPoint(row[i + 1] + above[i + 1], row[i + 2] + above[i]);
        }
        below = row;
        row = above;
    }
}

/// The row of a face's points that lies next to a side, counted the way the side runs.
class RowBeside {
public:
    RowBeside(const TessellationGrid& grid, std::span<const std::uint32_t> innerRows, std::size_t side)
        : m_first(grid.along(nextSide(nextSide(side)), grid.frequency - 1)), m_last(grid.along(nextSide(side), 1)),
          m_inside(grid.firstInside(side / 3)), m_offsets(innerRows.subspan(side % 3 * grid.frequency, grid.frequency))
    {
    }

    std::size_t operator[](std::size_t steps) const
    {
        return steps == 0 ? m_first : steps + 1 == m_offsets.size() ? m_last : m_inside + m_offsets[steps];
    }

    /// For each of a face's three sides, where the row's inner points are among the face's.
    static std::vector<std::uint32_t> innerRowsOf(const TessellationGrid& grid)
    {
        const std::size_t n = grid.frequency;
        std::vector<std::uint32_t> offsets(3 * n);
        for (std::size_t steps = 1; steps + 1 < n; ++steps) {
            offsets[steps] = std::uint32_t(grid.at(0, steps, 1) - grid.firstInside(0));
            offsets[n + steps] = std::uint32_t(grid.at(0, n - 1 - steps, steps) - grid.firstInside(0));
            offsets[2 * n + steps] = std::uint32_t(grid.at(0, 1, n - 1 - steps) - grid.firstInside(0));
        }
        return offsets;
    }

private:
    std::size_t m_first;
    std::size_t m_last;
    std::size_t m_inside;
    std::span<const std::uint32_t> m_offsets;
};

float neighbourWeight(std::uint32_t valence)
{
    const double root = 0.375 + 0.25 * std::cos(2 * std::numbers::pi / valence);
    return float((0.625 - root * root) / valence);
}

} // namespace

LoopRules::LoopRules(const WeldedSurface& surface, const std::vector<bool>& pinned)
    : m_surface(surface), m_rules(surface.positions.size(), {}), m_isInner(surface.uses.size())
{
    for (std::size_t edge = 0; edge < surface.uses.size(); ++edge) {
        const EdgeUse& use = surface.uses[edge];
        m_isInner[edge] = use.isInner(surface.triangles);
        if (use.count == 0)
            continue;
        for (const std::uint32_t vertex :
             {startOf(surface.triangles, use.sides[0]), endOf(surface.triangles, use.sides[0])}) {
            VertexRule& rule = m_rules[vertex];
            ++(m_isInner[edge] ? rule.innerEdges : use.count == 1 ? rule.openEdges : rule.otherEdges);
        }
    }
    bool hasCreases = false;
    for (VertexRule& rule : m_rules) {
        hasCreases |= !rule.isSmooth();
        if (rule.isSmooth() && rule.innerEdges > 0)
            rule.weight = rule.innerEdges == 6 ? 0.0625F : neighbourWeight(rule.innerEdges);
        else if (rule.openEdges + rule.otherEdges == 2 && rule.openEdges != 1)
            rule.weight = 0.125F;
    }
    if (hasCreases)
        pinWherePartsMeet();
    for (std::size_t vertex = 0; vertex < m_rules.size(); ++vertex)
        m_rules[vertex].weight = pinned[vertex] ? 0 : m_rules[vertex].weight;
}

/// Parts that follow different bones or morphs are not welded, yet may share a border at rest. It stays shared if
/// its vertices move only where every part has the same neighbours.
void LoopRules::pinWherePartsMeet()
{
    const Buffer<glm::vec3>& positions = m_surface.positions;
    Buffer<std::uint64_t> neighbours(positions.size(), 0);
    for (std::size_t edge = 0; edge < m_isInner.size(); ++edge) {
        if (const EdgeUse& use = m_surface.uses[edge]; use.count > 0 && !m_isInner[edge]) {
            const std::uint32_t start = startOf(m_surface.triangles, use.sides[0]);
            const std::uint32_t end = endOf(m_surface.triangles, use.sides[0]);
            neighbours[start] += hashOf(positions[end]);
            neighbours[end] += hashOf(positions[start]);
        }
    }
    const Groups spots = groupEqual(
        positions.size(), [&](std::size_t vertex) { return hashOf(positions[vertex]); },
        [&](std::size_t a, std::size_t b) {
            return positions[a] == positions[b] && !m_rules[a].isSmooth() && !m_rules[b].isSmooth();
        });
    std::vector<bool> pinned(spots.first.size());
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        const std::uint32_t first = spots.first[spots.groupOf[vertex]];
        if (neighbours[vertex] != neighbours[first] || m_rules[vertex].weight != m_rules[first].weight)
            pinned[spots.groupOf[vertex]] = true;
    }
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        if (pinned[spots.groupOf[vertex]])
            m_rules[vertex].weight = 0;
    }
}

void LoopRules::moveVertices(const Step& step) const
{
    std::fill_n(step.out, m_rules.size(), glm::vec3(0));
    const std::size_t n = step.coarse.frequency;
    for (std::size_t edge = 0; edge < m_isInner.size(); ++edge) {
        if (m_surface.uses[edge].count == 0)
            continue;
        const std::size_t side = m_surface.uses[edge].sides[0];
        const auto pull = [&](std::size_t vertex, std::size_t neighbour) {
            if (!m_isInner[edge] || m_rules[vertex].isSmooth())
                step.out[vertex] += step.in[neighbour] - step.in[vertex];
        };
        pull(startOf(m_surface.triangles, side), step.coarse.along(side, 1));
        pull(endOf(m_surface.triangles, side), step.coarse.along(side, n - 1));
    }
    for (std::size_t vertex = 0; vertex < m_rules.size(); ++vertex)
        step.out[vertex] = step.in[vertex] + step.out[vertex] * m_rules[vertex].weight;
}

void LoopRules::splitEdge(const Step& step, std::size_t edge) const
{
    const std::size_t n = step.coarse.frequency;
    const bool inner = m_isInner[edge];
    auto [side, twin] = m_surface.uses[edge].sides;
    if (!inner)
        side = m_surface.edges.first[edge];
    const bool forward = step.coarse.isForward(side);
    if (inner && !forward)
        std::swap(side, twin);
    const glm::uvec2 ends(startOf(m_surface.triangles, side), endOf(m_surface.triangles, side));
    const glm::vec3* between = step.in + step.coarse.firstOnEdge(edge);
    glm::vec3* out = step.out + step.fine.firstOnEdge(edge);

    const RowBeside near(step.coarse, step.innerRows, side);
    const RowBeside far(step.coarse, step.innerRows, twin);
    glm::vec3 previous(0);
    glm::vec3 previousWings(0);
    glm::vec3 point = step.in[std::min(ends.x, ends.y)];
    for (std::size_t steps = 0; steps < n; ++steps) {
        const glm::vec3 next = steps + 1 < n ? between[steps] : step.in[std::max(ends.x, ends.y)];
        if (inner) {
            const glm::vec3 wings = step.in[near[steps]] + step.in[far[n - 1 - steps]];
            if (steps > 0)
                *out++ = evenPoint(point, (previous + next) + (previousWings + wings));
            *out++ = oddPoint(point + next, wings);
            previousWings = wings;
        } else {
            if (steps > 0)
                *out++ = point * 0.75F + (previous + next) * 0.125F;
            *out++ = (point + next) * 0.5F;
        }
        previous = point;
        point = next;
    }
}

Buffer<glm::vec3> LoopRules::refine(Buffer<glm::vec3> values, std::size_t frequency, const JobControl& job) const
{
    for (std::size_t n = 1; n < frequency; n *= 2) {
        Buffer<glm::vec3> refined(grid(2 * n).vertexCount());
        const Step step{grid(n), grid(2 * n), values.data(), refined.data(), RowBeside::innerRowsOf(grid(n))};
        const JobControl part = 2 * n == frequency ? job : withoutProgress(job);
        // The old vertices sum in a fixed order, so they are one task, done beside the edges.
        parallelForEach(
            1 + m_isInner.size(), subJob(part, 0, 0.3),
            [&](std::size_t task) { task == 0 ? moveVertices(step) : splitEdge(step, task - 1); }, 1 + 8192 / n);
        parallelFor(n > 1 ? m_surface.triangles.size() : 0, 1 + 32768 / (n * n), subJob(part, 0.3, 1),
                    [&](std::size_t begin, std::size_t end) {
                        Buffer<glm::vec3> points(TessellationGrid::rowStart(n, n + 1));
                        for (std::size_t face = begin; face < end; ++face) {
                            if (isCollapsed(m_surface.triangles[face]))
                                continue;
                            step.coarse.forEachPoint(
                                face, [&](std::size_t local, std::size_t vertex) { points[local] = step.in[vertex]; });
                            splitFace(points.data(), n, step.out + step.fine.firstInside(face));
                        }
                    });
        values = std::move(refined);
    }
    return values;
}

} // namespace tessera
