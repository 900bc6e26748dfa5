// A linear BVH: triangles are sorted along a Morton curve, and each node is split at the highest bit in which its codes
// differ (Lauterbach et al., "Fast BVH Construction on GPUs", 2009).

#include "mesh/triangle_tree.h"

#include "base/parallel.h"

#include <bit>
#include <numeric>

namespace tessera::inline meshes {
namespace {

constexpr int bitsPerAxis = 10;

/// Puts two zeros after each bit.
std::uint32_t spreadBits(std::uint32_t bits)
{
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

} // namespace

TriangleTree::TriangleTree(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles,
                           const JobControl& job, Use use)
    : m_positions(positions), m_triangles(triangles), m_run(use == Use::FewQueries ? longestCompactRun() : 1),
      m_runs(chunkCount(triangles.size(), m_run))
{
    if (m_runs.empty())
        return;
    for (std::uint32_t index = 0; index < m_runs.size(); ++index)
        m_runs[index] = {0, index * m_run};
    addNodes(m_runs, true, withoutProgress(job));
    refit(positions, job);
}

/// Judged by a sample. A run is compact if it is at most three times as long as a square of its triangles.
std::uint32_t TriangleTree::longestCompactRun() const
{
    constexpr std::size_t samples = 256;
    const auto lengthOf = [](const Bounds& bounds) {
        return glm::distance(glm::dvec3(bounds.low), glm::dvec3(bounds.high));
    };
    for (const std::uint32_t run : {64, 16, 4}) {
        const std::size_t runs = m_triangles.size() / run;
        double slack = 0;
        for (std::size_t sample = 0; runs > 16 * samples && sample < samples; ++sample) {
            Bounds whole;
            for (std::uint32_t k = 0; k < run; ++k) {
                const Bounds own = boundsOf(std::uint32_t(sample * runs / samples * run + k));
                whole.add(own);
                slack += lengthOf(own) / std::sqrt(run);
            }
            slack -= lengthOf(whole) / 3;
        }
        if (slack > 0)
            return run;
    }
    return 1;
}

void TriangleTree::sortAlongMortonCurve(std::span<Run> runs, const JobControl& job) const
{
    Buffer<glm::vec3> middles(runs.size());
    parallelForEach(runs.size(), job, [&](std::size_t run) {
        const Bounds bounds = boundsOf(runs[run].firstTriangle);
        middles[run] = bounds.low / 4.0F + bounds.high / 4.0F; // halved, so that differences fit a float
    });
    Bounds whole;
    for (const glm::vec3& middle : middles)
        whole.add({middle, middle});
    const glm::vec3 size = whole.high - whole.low;
    const double scale = ((1 << bitsPerAxis) - 1) / std::max<double>(std::max({size.x, size.y, size.z}), 1e-300);
    parallelForEach(runs.size(), job, [&](std::size_t run) {
        const glm::uvec3 cell(glm::dvec3(middles[run] - whole.low) * scale);
        runs[run].mortonCode = spreadBits(cell.x) | spreadBits(cell.y) << 1 | spreadBits(cell.z) << 2;
    });
    if (runs.size() < 256) {
        std::ranges::stable_sort(runs, {}, &Run::mortonCode);
        return;
    }
    for (int shift = 0; shift < 3 * bitsPerAxis; shift += bitsPerAxis) {
        const Buffer<Run> unsorted{std::span<const Run>(runs)};
        const auto digitOf = [&](const Run& run) { return run.mortonCode >> shift & ((1U << bitsPerAxis) - 1); };
        std::array<std::uint32_t, (1 << bitsPerAxis) + 1> starts{};
        for (const Run& run : unsorted)
            ++starts[digitOf(run) + 1];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (const Run& run : unsorted)
            runs[starts[digitOf(run)]++] = run;
    }
}

void TriangleTree::addNodes(std::span<Run> runs, bool maySortAgain, const JobControl& job)
{
    constexpr std::size_t trianglesInALeaf = 4;
    const std::size_t node = m_nodes.size();
    m_nodes.push_back({{}, 0, std::uint32_t(runs.data() - m_runs.data())});
    if (runs.size() > 1 && runs.size() * m_run > trianglesInALeaf) {
        // Many triangles in one cell, as of a small thing in a large scene, get a finer grid of their own.
        if (maySortAgain && runs.front().mortonCode == runs.back().mortonCode)
            sortAlongMortonCurve(runs, job);
        const std::uint32_t bit = std::bit_floor(runs.front().mortonCode ^ runs.back().mortonCode);
        const auto isBefore = [&](const Run& run) { return (run.mortonCode & bit) == 0; };
        const std::size_t half =
            bit == 0 ? runs.size() / 2 : std::size_t(std::ranges::partition_point(runs, isBefore) - runs.begin());
        addNodes(runs.first(half), bit != 0, job);
        addNodes(runs.subspan(half), bit != 0, job);
    }
    m_nodes[node].end = std::uint32_t(m_nodes.size());
}

void TriangleTree::refit(std::span<const glm::vec3> positions, const JobControl& job)
{
    m_positions = positions;
    parallelForEach(m_nodes.size(), withoutProgress(job), [&](std::size_t node) {
        Bounds bounds;
        if (m_nodes[node].end == node + 1)
            forEachInLeaf(std::uint32_t(node), [&](std::uint32_t triangle) { bounds.add(boundsOf(triangle)); });
        m_nodes[node].bounds = bounds;
    });
    for (std::size_t node = m_nodes.size(); node-- > 0;) {
        if (m_nodes[node].end == node + 1)
            continue;
        m_nodes[node].bounds = m_nodes[node + 1].bounds;
        m_nodes[node].bounds.add(m_nodes[m_nodes[node + 1].end].bounds);
    }
}

void TriangleTree::search(std::uint32_t node, const glm::dvec3& point, double enough, Nearest& best) const
{
    if (m_nodes[node].end == node + 1) {
        forEachInLeaf(node, [&](std::uint32_t triangle) {
            if (boundsOf(triangle).squaredDistanceTo(point) >= best.distance * best.distance)
                return;
            if (const ClosestPoint closest = closestOnTriangle(point, cornersOf(triangle));
                closest.distance < best.distance)
                best = {closest, triangle};
        });
        return;
    }
    const std::array children = {node + 1, m_nodes[node + 1].end};
    const std::array squares = {m_nodes[children[0]].bounds.squaredDistanceTo(point),
                                m_nodes[children[1]].bounds.squaredDistanceTo(point)};
    const std::size_t nearer = squares[1] < squares[0] ? 1 : 0;
    for (const std::size_t child : {nearer, 1 - nearer}) {
        if (best.distance > enough && squares[child] < best.distance * best.distance)
            search(children[child], point, enough, best);
    }
}

TriangleTree::Nearest TriangleTree::nearest(const glm::dvec3& point, std::uint32_t guess, double enough) const
{
    Nearest best{closestOnTriangle(point, cornersOf(guess)), guess};
    if (best.distance > enough)
        search(0, point, enough, best);
    return best;
}

} // namespace tessera::inline meshes
