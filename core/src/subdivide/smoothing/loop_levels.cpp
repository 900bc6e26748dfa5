// Applies Loop's rules a level at a time. A level needs no topology of its own: inside an old face and along an old
// edge the grid is regular, so only the old vertices have masks that vary. From frequency n to 2n, every point of the
// coarse grid gives an even point, and every segment between two of them an odd one:
//
//     | old vertices |  along each old edge  |  inside each old face  |
//       moveVertices()  splitEdge()             splitFace()

#include "subdivide/smoothing/loop_levels.h"

#include "base/parallel.h"
#include "subdivide/smoothing/sharp_rules.h"
#include "subdivide/wide_point.h"

#include <cassert>

namespace tessera::inline subdivision {
namespace {

/// For each of a face's three edges in turn, `frequency` entries: where the points of the row beside that edge are
/// among the face's inner points. The row's first and last points are not inner ones, and their entries are unused.
std::vector<std::uint32_t> findInnerRows(const TessellationGrid& grid)
{
    const std::size_t n = grid.frequency;
    const auto innerNumber = [&](std::size_t i, std::size_t j) {
        return std::uint32_t(grid.at(0, i, j) - grid.firstInside(0));
    };
    std::vector<std::uint32_t> rows(3 * n);
    for (std::size_t steps = 1; steps + 1 < n; ++steps) {
        rows[steps] = innerNumber(steps, 1);
        rows[n + steps] = innerNumber(n - 1 - steps, steps);
        rows[2 * n + steps] = innerNumber(1, n - 1 - steps);
    }
    return rows;
}

/// One doubling of the frequency.
struct Level {
    const WeldedSurface& surface;
    const LoopRules& rules;
    TessellationGrid coarse;
    TessellationGrid fine;
    const glm::vec3* in;
    glm::vec3* out;
    /// From findInnerRows().
    std::span<const std::uint32_t> innerRows;
};

/// Calls work(level), compiled apart for each of the first levels. Their rows are so short that finding the points
/// takes longer than the sums do, unless the compiler knows the frequency.
template <std::size_t Frequency = 1, class Work>
[[gnu::flatten]] void withKnownFrequency(Level level, const Work& work)
{
    if constexpr (Frequency <= 4) {
        if (level.coarse.frequency != Frequency)
            return withKnownFrequency<2 * Frequency>(level, work);
        level.coarse.frequency = Frequency;
        level.fine.frequency = 2 * Frequency;
    }
    work(level);
}

/// The row of a face's coarse points that lies next to a half-edge. Point k is opposite its segment k:
///
///        0   1   2   3          The first and the last lie on the face's other two edges.
///      o---o---o---o---o        The half-edge runs from left to right.
class RowBeside {
public:
    RowBeside(const Level& level, std::size_t halfEdge)
    {
        const TessellationGrid& grid = level.coarse;
        const std::size_t face = halfEdge / 3;
        const std::size_t k = halfEdge - 3 * face;
        const std::size_t next = nextHalfEdge(halfEdge);
        const std::size_t previous = previousHalfEdge(halfEdge);
        const std::uint32_t apex = startOf(grid.triangles, previous);
        // The point of an edge that is nearest to the end that is not the apex.
        const auto besideEnd = [&](std::size_t towardsApex, std::uint32_t end) {
            return grid.firstOnEdge(grid.edges.groupOf[towardsApex]) + std::size_t(end > apex) * (grid.frequency - 2);
        };
        m_first = grid.frequency == 1 ? apex : besideEnd(previous, startOf(grid.triangles, halfEdge));
        m_last = grid.frequency == 1 ? apex : besideEnd(next, startOf(grid.triangles, next));
        m_inside = grid.firstInside(face);
        m_offsets = level.innerRows.subspan(k * grid.frequency, grid.frequency);
    }

    std::size_t operator[](std::size_t segment) const
    {
        assert(segment < m_offsets.size());
        return segment == 0 ? m_first : segment + 1 == m_offsets.size() ? m_last : m_inside + m_offsets[segment];
    }

private:
    std::size_t m_first;
    std::size_t m_last;
    std::size_t m_inside;
    std::span<const std::uint32_t> m_offsets;
};

/// The coarse points along an edge, from 0 at its lower end to the frequency at its higher.
class PointsAlong {
public:
    PointsAlong(const Level& level, std::size_t edge, std::size_t halfEdge)
        : m_between(level.in + level.coarse.firstOnEdge(edge)), m_frequency(level.coarse.frequency)
    {
        const auto [start, end] = endsOf(level.surface.triangles, halfEdge);
        m_lower = level.in + std::min(start, end);
        m_higher = level.in + std::max(start, end);
    }

    [[nodiscard]] const glm::vec3& first() const { return *m_lower; }
    [[nodiscard]] const glm::vec3& last() const { return *m_higher; }
    [[nodiscard]] const glm::vec3& beforeLast() const
    {
        return m_frequency > 1 ? m_between[m_frequency - 2] : *m_lower;
    }
    [[nodiscard]] const glm::vec3& after(std::size_t point) const
    {
        return point + 1 < m_frequency ? m_between[point] : *m_higher;
    }

private:
    const glm::vec3* m_between;
    std::size_t m_frequency;
    const glm::vec3* m_lower;
    const glm::vec3* m_higher;
};

/// Each old vertex moves towards its neighbours, which are the nearest coarse points on its edges.
void moveVertices(const Level& level)
{
    const WeldedSurface& surface = level.surface;
    const std::span<const VertexMask> masks = level.rules.vertexMasks;
    std::fill_n(level.out, masks.size(), glm::vec3(0));
    for (std::size_t edge = 0; edge < surface.uses.size(); ++edge) {
        if (surface.uses[edge].count == 0)
            continue;
        const auto addNeighbour = [&](const glm::vec3& vertex, const glm::vec3& neighbour) {
            if (const auto index = std::size_t(&vertex - level.in);
                level.rules.isCrease[edge] || !masks[index].isOnCrease)
                level.out[index] += neighbour - vertex;
        };
        const PointsAlong along(level, edge, surface.uses[edge].halfEdges[0]);
        addNeighbour(along.first(), along.after(0));
        addNeighbour(along.last(), along.beforeLast());
    }
    for (std::size_t vertex = 0; vertex < masks.size(); ++vertex)
        level.out[vertex] = level.in[vertex] + level.out[vertex] * masks[vertex].weight;
}

/// Writes odd, even, odd ... odd along an edge, from the rows beside it in its two faces:
///
///             left[k-1]      left[k]
///     previous ------- point ---*--- next
///            right[n-k]    right[n-1-k]           The twin runs the other way.
void splitSmoothEdge(const Level& level, std::size_t edge)
{
    auto [halfEdge, twin] = level.surface.uses[edge].halfEdges;
    if (!level.coarse.isForward(halfEdge))
        std::swap(halfEdge, twin);
    const std::size_t n = level.coarse.frequency;
    const PointsAlong along(level, edge, halfEdge);
    const RowBeside left(level, halfEdge);
    const RowBeside right(level, twin);
    glm::vec3* out = level.out + level.fine.firstOnEdge(edge);

    WidePoint previous{};
    WidePoint previousOpposite{};
    WidePoint point = widen(along.first());
    for (std::size_t k = 0; k < n; ++k) {
        const WidePoint next = widen(along.after(k));
        const WidePoint opposite = widen(level.in[left[k]]) + widen(level.in[right[n - 1 - k]]);
        if (k > 0)
            store(evenPoint(point, (previous + next) + (previousOpposite + opposite)), *out++);
        store(oddPoint(point + next, opposite), *out++);
        previous = point;
        previousOpposite = opposite;
        point = next;
    }
    assert(out == level.out + level.fine.firstOnEdge(edge + 1));
}

/// The same for a crease, which is a cubic B-spline of its own points.
void splitCrease(const Level& level, std::size_t edge)
{
    const PointsAlong along(level, edge, level.surface.edges.first[edge]);
    glm::vec3* out = level.out + level.fine.firstOnEdge(edge);
    glm::vec3 previous(0);
    glm::vec3 point = along.first();
    for (std::size_t k = 0; k < level.coarse.frequency; ++k) {
        const glm::vec3 next = along.after(k);
        if (k > 0)
            *out++ = evenCreasePoint(point, previous + next);
        *out++ = oddCreasePoint(point + next);
        previous = point;
        point = next;
    }
    assert(out == level.out + level.fine.firstOnEdge(edge + 1));
}

/// What is left of it in the grid of that frequency.
float sharpnessIn(const WeldedSurface& surface, const LoopRules& rules, std::size_t edge, std::size_t frequency)
{
    if (rules.isCrease[edge])
        return infinitelySharp;
    return rules.hasFadingCreases ? sharpnessAfter(surface.sharpnessOf(edge), std::countr_zero(frequency)) : 0;
}

/// A crease that is about to fade takes only a part of its own rule. The smooth points are there already.
[[gnu::noinline]] void blendInCrease(Level level, std::size_t edge, float sharpness)
{
    const std::span<glm::vec3> points(level.out + level.fine.firstOnEdge(edge), level.fine.frequency - 1);
    const Buffer<glm::vec3> smooth{std::span<const glm::vec3>(points)};
    splitCrease(level, edge);
    for (std::size_t point = 0; point < points.size(); ++point)
        points[point] = glm::mix(smooth[point], points[point], sharpness);
}

void splitEdge(const Level& level, std::size_t edge)
{
    const float sharpness = sharpnessIn(level.surface, level.rules, edge, level.coarse.frequency);
    if (sharpness >= 1)
        return splitCrease(level, edge);
    splitSmoothEdge(level, edge);
    if (sharpness > 0)
        blendInCrease(level, edge, sharpness);
}

/// Replaces the smooth points of the old vertices that are on creases, and at the limit of all the points that are.
void followGridCreases(const WeldedSurface& surface, const LoopRules& rules, const TessellationGrid& grid,
                       std::span<const glm::vec3> in, std::span<glm::vec3> out, Destination destination)
{
    std::vector<SharpSpoke> spokes;
    for (std::size_t edge = 0; edge < surface.uses.size(); ++edge) {
        const float sharpness = sharpnessIn(surface, rules, edge, grid.frequency);
        for (std::size_t step = 0; sharpness > 0 && surface.uses[edge].count > 0 && step < grid.frequency; ++step) {
            const auto start = std::uint32_t(grid.along(surface.uses[edge].halfEdges[0], step));
            const auto end = std::uint32_t(grid.along(surface.uses[edge].halfEdges[0], step + 1));
            if (destination == Destination::Limit || step == 0)
                spokes.push_back({start, end, sharpness});
            if (destination == Destination::Limit || step + 1 == grid.frequency)
                spokes.push_back({end, start, sharpness});
        }
    }
    for (std::uint32_t vertex = 0; vertex < grid.oldVertices; ++vertex) {
        if (const float left = sharpnessAfter(surface.creases.at(vertex, vertex), std::countr_zero(grid.frequency));
            left > 0)
            spokes.push_back({vertex, vertex, left});
    }
    applySharpRules(std::move(spokes), in, out, destination);
    for (std::size_t vertex = 0; vertex < grid.oldVertices; ++vertex) {
        if (rules.vertexMasks[vertex].weight == 0)
            out[vertex] = in[vertex];
    }
}

// The next two write one row of a face's inner points, and return its end. `row` has `segments` + 1 coarse points:
//
//     above           i-1     i      i+1
//     row         i-1      i     i+1     i+2
//     below    ...     i     i+1

/// The fine row that lies on `row`: odd, even, odd ... odd.
glm::vec3* splitAlongRow(const WidePoint* below, const WidePoint* row, const WidePoint* above, std::size_t segments,
                         glm::vec3* out)
{
    for (std::size_t i = 0; i < segments; ++i) {
        if (i > 0)
            store(evenPoint(row[i], (row[i - 1] + row[i + 1]) + (above[i - 1] + above[i]) + (below[i] + below[i + 1])),
                  *out++);
        store(oddPoint(row[i] + row[i + 1], above[i] + below[i + 1]), *out++);
    }
    return out;
}

/// The fine row between `row` and `above`: the odd points of the two segments that rise from each inner point.
glm::vec3* splitBetweenRows(const WidePoint* row, const WidePoint* above, std::size_t segments, glm::vec3* out)
{
    for (std::size_t i = 0; i + 1 < segments; ++i) {
        store(oddPoint(row[i + 1] + above[i], row[i] + above[i + 1]), *out++);
        store(oddPoint(row[i + 1] + above[i + 1], row[i + 2] + above[i]), *out++);
    }
    return out;
}

/// `points` has room for all the coarse points of a face, which are gathered there so that they lie in rows.
void splitFace(const Level& level, std::size_t face, WidePoint* points)
{
    level.coarse.forEachPoint(face,
                              [&](std::size_t local, std::size_t vertex) { points[local] = widen(level.in[vertex]); });
    const std::size_t n = level.coarse.frequency;
    glm::vec3* out = level.out + level.fine.firstInside(face);
    const WidePoint* below = nullptr;
    const WidePoint* row = points;
    for (std::size_t j = 0; j < n; ++j) {
        const std::size_t segments = n - j;
        const WidePoint* above = row + segments + 1;
        if (j > 0) // row 0 is an edge
            out = splitAlongRow(below, row, above, segments, out);
        out = splitBetweenRows(row, above, segments, out);
        below = row;
        row = above;
    }
    assert(out == level.out + level.fine.firstInside(face + 1));
}

void refineLevel(const Level& level, const JobControl& job)
{
    const std::size_t n = level.coarse.frequency;
    const std::size_t edges = level.surface.uses.size();
    const std::size_t edgesInATask = 1 + 8192 / n;
    // The old vertices sum in a fixed order, so they are one task, done beside the edges.
    const auto moveVerticesOrSplitEdges = [&](std::size_t task) {
        withKnownFrequency(level, [=](const Level& known) {
            if (task == 0)
                return moveVertices(known);
            for (std::size_t edge = (task - 1) * edgesInATask; edge < std::min(task * edgesInATask, edges); ++edge)
                splitEdge(known, edge);
        });
    };
    parallelForEach(1 + chunkCount(edges, edgesInATask), subJob(job, 0, 0.3), moveVerticesOrSplitEdges, 1);
    const auto splitSomeFaces = [&](std::size_t begin, std::size_t end) {
        withKnownFrequency(level, [=](const Level& known) {
            Buffer<WidePoint> points(TessellationGrid::rowStart(n, n + 1));
            for (std::size_t face = begin; face < end; ++face) {
                if (!isCollapsed(known.surface.triangles[face]))
                    splitFace(known, face, points.data());
            }
        });
    };
    if (level.fine.innerPerFace() > 0)
        parallelFor(level.surface.triangles.size(), 1 + 32768 / (n * n), subJob(job, 0.3, 1), splitSomeFaces);
}

} // namespace

Buffer<glm::vec3> applyLoopRules(const WeldedSurface& surface, const LoopRules& rules, Buffer<glm::vec3> values,
                                 std::size_t frequency, const JobControl& job)
{
    assert(values.size() == surface.positions.size() && std::has_single_bit(frequency));
    for (std::size_t n = 1; n < frequency; n *= 2) {
        const TessellationGrid fine = gridOf(surface, 2 * n);
        Buffer<glm::vec3> refined(fine.vertexCount());
        const std::vector<std::uint32_t> innerRows = findInnerRows(gridOf(surface, n));
        // The last level is three quarters of the work.
        refineLevel({surface, rules, gridOf(surface, n), fine, values.data(), refined.data(), innerRows},
                    2 * n == frequency ? job : withoutProgress(job));
        if (rules.hasFadingCreases)
            followGridCreases(surface, rules, gridOf(surface, n), values, refined, Destination::NextLevel);
        values = std::move(refined);
    }
    return values;
}

Buffer<glm::vec3> loopLimitPoints(const WeldedSurface& surface, const LoopRules& rules,
                                  std::span<const glm::vec3> points, std::size_t frequency, const JobControl& job)
{
    const TessellationGrid grid = gridOf(surface, frequency);
    const Buffer<glm::uvec3> triangles = gridTriangles(grid, job);
    Buffer<glm::vec3> limits(points.size(), glm::vec3(0));
    Buffer<std::uint32_t> valences(points.size(), 0);
    for (std::size_t halfEdge = 0; halfEdge < 3 * triangles.size(); ++halfEdge) {
        if (isCollapsed(surface.triangles[halfEdge / 3 / (frequency * frequency)]))
            continue;
        limits[startOf(triangles, halfEdge)] +=
            points[endOf(triangles, halfEdge)] - points[startOf(triangles, halfEdge)];
        ++valences[startOf(triangles, halfEdge)];
    }
    for (std::size_t point = 0; point < points.size(); ++point) {
        const std::uint32_t valence = std::max(valences[point], 1U);
        limits[point] = points[point] + limits[point] / (float(valence) + 0.375F / smoothWeight(valence));
    }
    followGridCreases(surface, rules, grid, points, limits, Destination::Limit);
    return limits;
}

} // namespace tessera::inline subdivision
