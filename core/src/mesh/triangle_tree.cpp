// A linear BVH: triangles are sorted along a Morton curve, and each node is split at the highest bit in which its codes
// differ (Lauterbach et al., "Fast BVH Construction on GPUs", 2009). Nodes have four children, whose boxes are tested
// at once.

#include "mesh/triangle_tree.h"

#include "base/parallel.h"

#include <cfloat>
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
    : m_positions(positions), m_triangles(triangles), m_run(use == Use::FewQueries ? longestCompactRun() : 1)
{
    Buffer<Run> runs(chunkCount(triangles.size(), m_run));
    if (runs.empty())
        return;
    for (std::uint32_t index = 0; index < runs.size(); ++index)
        runs[index] = {0, index * m_run};
    m_nodes.reserve(runs.size() / 2 + 1);
    addNode(runs, true, withoutProgress(job));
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

/// Returns how many of the runs, which are at least two, are in the first half.
std::size_t TriangleTree::halve(std::span<Run> runs, bool& maySortAgain, const JobControl& job) const
{
    // Many triangles in one cell, as of a small thing in a large scene, get a finer grid of their own.
    if (maySortAgain && runs.front().mortonCode == runs.back().mortonCode)
        sortAlongMortonCurve(runs, job);
    const std::uint32_t bit = std::bit_floor(runs.front().mortonCode ^ runs.back().mortonCode);
    maySortAgain = bit != 0;
    const auto isBefore = [&](const Run& run) { return (run.mortonCode & bit) == 0; };
    return bit == 0 ? runs.size() / 2 : std::size_t(std::ranges::partition_point(runs, isBefore) - runs.begin());
}

std::uint32_t TriangleTree::addNode(std::span<Run> runs, bool maySortAgain, const JobControl& job)
{
    struct Part {
        std::span<Run> runs;
        bool maySortAgain;
    };
    std::array<Part, 4> parts{{{runs, maySortAgain}}};
    std::size_t count = 1;
    for (; count < std::min(parts.size(), runs.size()); ++count) {
        Part& largest = *std::ranges::max_element(parts, {}, [](const Part& part) { return part.runs.size(); });
        // Whole fours leave few nodes half empty.
        const std::size_t half = runs.size() <= 4 ? 1
                                 : largest.runs.size() > 4 && largest.runs.size() < 8
                                     ? 4
                                     : halve(largest.runs, largest.maySortAgain, job);
        parts[count] = {largest.runs.subspan(half), largest.maySortAgain};
        largest.runs = largest.runs.first(half);
    }
    const auto index = std::uint32_t(m_nodes.size());
    m_nodes.push_back({.count = std::uint8_t(count)});
    for (std::size_t slot = 0; slot < count; ++slot) {
        const auto& [own, maySort] = parts[slot];
        const std::uint32_t child = own.size() == 1 ? own[0].firstTriangle : addNode(own, maySort, job);
        m_nodes[index].children[slot] = child;
        m_nodes[index].isRun[slot] = own.size() == 1;
    }
    return index;
}

void TriangleTree::Node::setBounds(int child, const Bounds& bounds)
{
    for (int axis = 0; axis < 3; ++axis) {
        low[axis][child] = bounds.low[axis];
        high[axis][child] = bounds.high[axis];
    }
}

TriangleTree::Bounds TriangleTree::Node::wholeBounds() const
{
    Bounds whole;
    for (int axis = 0; axis < 3; ++axis) {
        whole.low[axis] = std::min(std::min(low[axis][0], low[axis][1]), std::min(low[axis][2], low[axis][3]));
        whole.high[axis] = std::max(std::max(high[axis][0], high[axis][1]), std::max(high[axis][2], high[axis][3]));
    }
    return whole;
}

void TriangleTree::refit(std::span<const glm::vec3> positions, const JobControl& job)
{
    m_positions = positions;
    parallelForEach(
        m_nodes.size(), withoutProgress(job),
        [&](std::size_t index) {
            Node& node = m_nodes[index];
            for (int slot = 0; slot < 4; ++slot) {
                const std::uint32_t first = node.children[slot];
                Bounds bounds;
                for (std::uint32_t triangle = first; node.isRun[slot] && triangle < endOfRun(first); ++triangle)
                    bounds.add(boundsOf(triangle));
                node.setBounds(slot, bounds);
            }
        },
        4096);
    for (std::size_t index = m_nodes.size(); index-- > 0;) {
        Node& node = m_nodes[index];
        for (int slot = 0; slot < node.count; ++slot) {
            if (!node.isRun[slot])
                node.setBounds(slot, m_nodes[node.children[slot]].wholeBounds());
        }
    }
}

struct TriangleTree::Search {
    glm::dvec3 point;
    /// In floats, rounded both ways.
    Bounds around;
    double enough;
    const Filter& admits;
    Nearest best;
};

void TriangleTree::searchBelow(std::uint32_t index, Search& search) const
{
    const Node& node = m_nodes[index];
    Four squares{};
    for (int axis = 0; axis < 3; ++axis) {
        const Four outside = greater(
            greater(node.low[axis] - search.around.high[axis], search.around.low[axis] - node.high[axis]), Four{});
        squares += outside * outside;
    }
    // Neither rounding nor overflow may put a box too far away. Such floats are in the order of their bits, and the
    // last two of those make room for the slot.
    using Keys = std::int32_t __attribute__((vector_size(16)));
    const Keys keys = (std::bit_cast<Keys>(lesser(squares, Four{} + FLT_MAX) * 0.999999F) & ~3) | Keys{0, 1, 2, 3};
    std::array order = {keys[0], keys[1], keys[2], keys[3]};
    const auto sortPair = [&](int a, int b) {
        const std::int32_t least = std::min(order[a], order[b]);
        order[b] ^= order[a] ^ least;
        order[a] = least;
    };
    sortPair(0, 1);
    sortPair(2, 3);
    sortPair(0, 2);
    sortPair(1, 3);
    sortPair(1, 2);
    for (const std::int32_t key : order) {
        Nearest& best = search.best;
        if ((key & 3) >= node.count || best.distance <= search.enough ||
            std::bit_cast<float>(key & ~3) >= best.distance * best.distance)
            return;
        const std::uint32_t child = node.children[key & 3];
        if (!node.isRun[key & 3]) {
            searchBelow(child, search);
            continue;
        }
        for (std::uint32_t triangle = child; triangle < endOfRun(child); ++triangle) {
            if (m_run > 1 && boundsOf(triangle).squaredDistanceTo(search.point) >= best.distance * best.distance)
                continue;
            if (const ClosestPoint closest = closestOnTriangle(search.point, cornersOf(triangle));
                closest.distance < best.distance && (!search.admits || search.admits(triangle)))
                best = {closest, triangle};
        }
    }
}

TriangleTree::Nearest TriangleTree::nearest(const glm::dvec3& point, std::uint32_t guess, double enough,
                                            const Filter& admits, double within) const
{
    const glm::dvec3 rounding = glm::abs(point) * double(FLT_EPSILON);
    Search search{point, {point - rounding, point + rounding}, enough, admits, {{within}, guess}};
    if (const ClosestPoint closest = closestOnTriangle(point, cornersOf(guess));
        closest.distance <= within && (!admits || admits(guess)))
        search.best = {closest, guess};
    if (search.best.distance > enough)
        searchBelow(0, search);
    return search.best;
}

// Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection", 1997.
std::optional<TriangleTree::Hit> TriangleTree::hitOn(std::uint32_t triangle, const Segment& segment, Sides sides) const
{
    // Or a segment could slip between two triangles.
    constexpr double overlap = 1e-5;
    const glm::dmat3 corners = cornersOf(triangle);
    const glm::dvec3 first = corners[1] - corners[0];
    const glm::dvec3 second = corners[2] - corners[0];
    const glm::dvec3 across = glm::cross(glm::dvec3(segment.direction), second);
    const double facing = glm::dot(first, across);
    if (sides == Sides::Front ? facing <= 0 : facing == 0)
        return std::nullopt;
    const glm::dvec3 offset = glm::dvec3(segment.origin) - corners[0];
    const glm::dvec3 up = glm::cross(offset, first);
    const glm::dvec3 found =
        glm::dvec3(glm::dot(offset, across), glm::dot(glm::dvec3(segment.direction), up), glm::dot(second, up)) *
        (1 / facing);
    const glm::dvec3 weights(1 - found.x - found.y, found.x, found.y);
    if (std::min(weights.x, std::min(weights.y, weights.z)) >= -overlap && found.z >= segment.from &&
        found.z <= segment.to)
        return Hit{triangle, float(found.z), weights};
    return std::nullopt;
}

struct TriangleTree::Trace {
    Segment segment;
    Sides sides;
    glm::vec3 inverse;
    /// More than rounding could take from a box.
    float margin;
    std::optional<Hit> hit;
};

void TriangleTree::traceBelow(std::uint32_t index, Trace& trace) const
{
    const Node& node = m_nodes[index];
    Four enters = Four{} + trace.segment.from;
    Four leaves = Four{} + trace.segment.to;
    for (int axis = 0; axis < 3; ++axis) {
        const Four atLow = (node.low[axis] - (trace.segment.origin[axis] + trace.margin)) * trace.inverse[axis];
        const Four atHigh = (node.high[axis] - (trace.segment.origin[axis] - trace.margin)) * trace.inverse[axis];
        enters = greater(enters, lesser(atLow, atHigh));
        leaves = lesser(leaves, greater(atLow, atHigh));
    }
    for (unsigned left = node.slotsWhere(enters <= leaves); left != 0; left &= left - 1) {
        const int slot = std::countr_zero(left);
        const std::uint32_t child = node.children[slot];
        if (!node.isRun[slot] && enters[slot] <= trace.segment.to)
            traceBelow(child, trace);
        for (std::uint32_t triangle = child; node.isRun[slot] && triangle < endOfRun(child); ++triangle) {
            if (const std::optional<Hit> hit = hitOn(triangle, trace.segment, trace.sides)) {
                trace.hit = hit;
                trace.segment.to = hit->along;
            }
        }
    }
}

std::optional<TriangleTree::Hit> TriangleTree::firstHit(Segment segment, Sides sides) const
{
    const glm::vec3 furthest =
        glm::abs(segment.origin) + glm::abs(segment.direction) * std::max(-segment.from, segment.to);
    Trace trace{segment, sides, glm::clamp(1.0F / segment.direction, -1e20F, 1e20F),
                4 * FLT_EPSILON * (furthest.x + furthest.y + furthest.z)};
    if (!m_nodes.empty())
        traceBelow(0, trace);
    return trace.hit;
}

} // namespace tessera::inline meshes
