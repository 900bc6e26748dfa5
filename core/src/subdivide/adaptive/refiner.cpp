// Worst first: the triangle with the largest error is split where the measure says. Then the edges nearby are flipped
// wherever that lowers the error, which turns long triangles along the directions in which the surface is straight.
// For an image, edges are flipped to a Delaunay triangulation instead, which needs no measuring (Garland and Heckbert,
// "Fast Polygonal Approximation of Terrains and Height Fields", 1995).
//
// It goes in rounds, each of which splits the triangles whose errors are within a few percent of the worst. Splitting
// is quick, and done on one thread. Measuring and flipping never reach beyond a base face, so faces go to different
// threads, and the result is the same on any number.

#include "subdivide/adaptive/refiner.h"

#include "base/limits.h"
#include "base/parallel.h"

#include <algorithm>

namespace tessera::inline subdivision {
namespace {

/// Of the input's first-percentile angle. Halving a longest edge may go lower, but seldom does.
constexpr double angleShare = 0.65;

/// An estimate is never thought to be below this share of the true error.
constexpr float leastShare = 0.8F;

FacePoint pointOf(const SubTriangle& subTriangle, const glm::vec3& weights)
{
    return subTriangle.corners[0] * weights.x + subTriangle.corners[1] * weights.y + subTriangle.corners[2] * weights.z;
}

} // namespace

Refiner::Refiner(const BaseFaces& faces, const Measure& measure, std::vector<std::uint64_t> copies,
                 std::uint64_t others, const JobControl& job)
    : m_measure(measure), m_others(others), m_mesh(faces, std::move(copies)),
      m_floor(faces, measure.isSampled() ? 0 : angleShare), m_triangleErrors(m_mesh.size()),
      m_hasChanged(m_mesh.size(), 0)
{
    parallelForEach(
        m_mesh.size(), job, [&](std::size_t triangle) { estimate(Index(triangle)); }, 1024);
    const Buffer<float> closer = errors(withoutProgress(job));
    float worst = 0;
    for (Index triangle = 0; triangle < m_mesh.size(); ++triangle) {
        m_triangleErrors[triangle].error = closer[triangle];
        m_queue.push(triangle, closer[triangle]);
        worst = std::max(worst, closer[triangle]);
    }
    m_history.push_back({count(), worst});
}

/// The triangles of the top bucket whose errors pass the goal's. It is empty if there are none.
Triangulation::Indices Refiner::takeWorst(const Goal& goal)
{
    const auto errorOf = [&](Index triangle) { return m_triangleErrors[triangle].error; };
    const std::uint32_t lowest = ErrorQueue::bucketOf(float(goal.maxError));
    Triangulation::Indices worst;
    while (worst.empty() && !m_queue.empty() && m_queue.top() >= lowest) {
        const std::uint32_t bucket = m_queue.top();
        worst = m_queue.pop();
        std::erase_if(worst, [&](Index triangle) { return ErrorQueue::bucketOf(errorOf(triangle)) != bucket; });
        std::ranges::sort(worst);
        worst.erase(std::unique(worst.begin(), worst.end()), worst.end());
        if (bucket > lowest)
            continue;
        std::erase_if(worst, [&](Index triangle) {
            if (errorOf(triangle) <= goal.maxError)
                m_queue.push(triangle, errorOf(triangle));
            return errorOf(triangle) <= goal.maxError;
        });
        break;
    }
    // A split may leave a triangle that is worse than before, so the rounds shrink as a budget runs out.
    const std::uint64_t most = 1 + (goal.budget - std::min(count(), goal.budget)) / 16;
    if (worst.size() > most) {
        std::ranges::stable_sort(worst, std::greater(), errorOf);
        for (const Index triangle : std::span(worst).subspan(most))
            m_queue.push(triangle, errorOf(triangle));
        worst.resize(most);
    }
    return worst;
}

bool Refiner::splitEach(const Triangulation::Indices& triangles, const Goal& goal, const JobControl& job)
{
    float worst = 0;
    for (const Index triangle : triangles)
        worst = std::max(worst, m_triangleErrors[triangle].error);
    keepWatch(worst, goal, job);
    bool isOverBudget = false;
    for (const Index triangle : triangles) {
        if (m_hasChanged[triangle] != 0)
            continue;
        Outcome outcome = isOverBudget || isBesideAChange(triangle)
                              ? Outcome::Postponed
                              : split(triangle, m_triangleErrors[triangle].worst, goal.budget);
        // A sample may be too near a sliver for a vertex to fit. The halves get other neighbours.
        if (outcome == Outcome::Impossible && m_measure.isSampled())
            outcome = split(triangle, edgeMidpoint(m_mesh.slotOf(longestEdgeOf(triangle))), goal.budget);
        isOverBudget |= outcome == Outcome::OverBudget;
        if (outcome != Outcome::Impossible && m_hasChanged[triangle] == 0)
            m_queue.push(triangle, m_triangleErrors[triangle].error);
    }
    finishChanges(withoutProgress(job));
    return !isOverBudget;
}

void Refiner::finishChanges(const JobControl& job)
{
    constexpr std::size_t grain = 32;
    m_triangleErrors.resize(m_mesh.size());
    if (m_measure.isSampled()) {
        parallelForEach(
            m_changed.size(), job, [&](std::size_t index) { estimate(m_changed[index]); }, grain / 4);
    } else {
        std::ranges::stable_sort(m_changes, {}, &Change::face);
        std::vector<Triangulation::Indices> flipped(chunkCount(m_changes.size(), grain));
        // A task takes every face that starts in its chunk.
        const auto startOfFace = [&](std::size_t index) {
            while (index > 0 && index < m_changes.size() && m_changes[index].face == m_changes[index - 1].face)
                ++index;
            return index;
        };
        parallelFor(m_changes.size(), grain, job, [&](std::size_t begin, std::size_t end) {
            if (begin > 0 && m_changes[begin - 1].face == m_changes[end - 1].face)
                return;
            const std::size_t first = startOfFace(begin);
            const auto changes = std::span(m_changes).subspan(first, startOfFace(end) - first);
            for (const Change& change : changes)
                estimate(change.triangle);
            for (const Change& change : changes)
                flipAround(change, &Refiner::flipIfBetter, flipped[begin / grain]);
        });
        for (const Triangulation::Indices& more : flipped)
            m_changed.insert(m_changed.end(), more.begin(), more.end());
    }
    for (const Index triangle : m_changed) {
        m_queue.push(triangle, m_triangleErrors[triangle].error);
        m_hasChanged[triangle] = 0;
    }
    m_changed.clear();
    m_changes.clear();
}

ErrorReport::Stop Refiner::refine(const Goal& goal, const JobControl& job)
{
    using Stop = ErrorReport::Stop;
    m_nextForecast = 0;
    do {
        for (Triangulation::Indices worst; !(worst = takeWorst(goal)).empty();) {
            if (!splitEach(worst, goal, job))
                return Stop::Budget;
        }
    } while (goal.maxError > 0 && !confirm(goal.maxError, withoutProgress(job)));
    const auto passes = [&](double limit) {
        return std::ranges::all_of(m_triangleErrors,
                                   [&](const TriangleError& triangleError) { return triangleError.error <= limit; });
    };
    return passes(0) ? Stop::NoErrorLeft : passes(goal.maxError) ? Stop::MaxError : Stop::Blocked;
}

/// Measures the triangles whose estimates are near the limit, and queues those that pass it. Returns whether none does.
bool Refiner::confirm(double maxError, const JobControl& job)
{
    Buffer<TriangleError> measured(m_triangleErrors);
    const auto measureIfNear = [&](std::size_t triangle) {
        if (const float error = measured[triangle].error; error > leastShare * maxError && error <= maxError)
            measured[triangle] = m_measure.measure(m_mesh.subTriangleOf(Index(triangle)));
    };
    parallelForEach(measured.size(), job, measureIfNear, 1024);
    return !requeue(measured, maxError);
}

bool Refiner::requeue(std::span<const TriangleError> triangleErrors, double maxError)
{
    bool anyPasses = false;
    for (Index triangle = 0; triangle < triangleErrors.size(); ++triangle) {
        if (triangleErrors[triangle].error > maxError && m_triangleErrors[triangle].error <= maxError) {
            m_triangleErrors[triangle] = triangleErrors[triangle];
            m_queue.push(triangle, triangleErrors[triangle].error);
            anyPasses = true;
        }
    }
    return anyPasses;
}

/// Keeps the history, reports progress, and gives up early on what would pass the limit.
void Refiner::keepWatch(float worst, const Goal& goal, const JobControl& job)
{
    const std::uint64_t made = count();
    if (made > m_history.back().triangles + m_history.back().triangles / 16)
        m_history.push_back({made, std::min<double>(worst, m_history.back().maxError)});
    if (made >= m_nextForecast) {
        const bool isFirst = m_nextForecast == 0;
        m_expected =
            goal.maxError > 0 ? std::min(expectedCount(goal.maxError), double(goal.budget)) : double(goal.budget);
        m_nextForecast = made + (isFirst ? std::max<std::uint64_t>(made / 8, 20'000) : made);
        // Whole faces say little about how well long triangles will fit them.
        requireTrianglesSoFar(m_expected / (isFirst ? 100 : 2), goal.maxTriangles, "That error");
    }
    requireTrianglesSoFar(double(made), goal.maxTriangles, "That error");
    checkpoint(job, std::min(1.0, double(made) / m_expected));
}

double Refiner::expectedCount(double maxError) const
{
    // The error goes as a triangle's area, and those of a finished mesh are about this share of the largest.
    constexpr double usualShare = 0.75;
    auto expected = double(count());
    for (Index triangle = 0; triangle < m_triangleErrors.size(); ++triangle) {
        const double error = m_triangleErrors[triangle].error;
        if (error <= maxError)
            continue;
        const double parts =
            std::min(error / (usualShare * maxError), m_measure.mostPartsOf(m_mesh.subTriangleOf(triangle)));
        expected += (parts - 1) * double(m_mesh.copiesOf(m_mesh[triangle].face));
    }
    return expected;
}

Buffer<float> Refiner::errors(const JobControl& job) const
{
    Buffer<float> errors(m_triangleErrors.size());
    float near = 0;
    for (const TriangleError& known : m_triangleErrors)
        near = std::max(near, leastShare * known.error);
    const auto findError = [&](std::size_t triangle) {
        const float estimate = m_triangleErrors[triangle].error;
        errors[triangle] = estimate > near
                               ? std::max(estimate, m_measure.measure(m_mesh.subTriangleOf(Index(triangle))).error)
                               : estimate;
    };
    parallelForEach(errors.size(), job, findError, 1024);
    return errors;
}

Refiner::Index Refiner::longestEdgeOf(Index triangle) const
{
    return m_mesh[triangle].halfEdges[indexOfLargest(m_floor.squaredLengthsOf(m_mesh.subTriangleOf(triangle)))];
}

bool Refiner::leavesWidePieces(Index triangle, const glm::vec3& weights) const
{
    const SubTriangle whole = m_mesh.subTriangleOf(triangle);
    for (int corner = 0; corner < 3; ++corner) {
        SubTriangle part = whole;
        part.corners[corner] = pointOf(whole, weights);
        if (weights[corner] > 0 && m_floor.widthOf(part) < 1)
            return false;
    }
    return true;
}

/// A cut that would leave a sliver waits until that triangle's longest edge has been halved, which never does much
/// harm (Rivara, "New longest-edge algorithms for the refinement and/or improvement of unstructured triangulations",
/// 1997).
std::optional<Refiner::Index> Refiner::edgeToHalveFirst(const Cut& cut) const
{
    Index halfEdge = cut.halfEdge;
    do {
        const Index triangle = m_mesh.triangleOf(halfEdge);
        const int slot = m_mesh.slotOf(halfEdge);
        glm::vec3 weights(0);
        weights[(slot + 1) % 3] = m_mesh.runAlike(halfEdge, cut.halfEdge) ? cut.along : 1 - cut.along;
        weights[slot] = 1 - weights[(slot + 1) % 3];
        if (leavesWidePieces(triangle, weights))
            continue;
        const Index longest = longestEdgeOf(triangle);
        const glm::vec3 lengths = m_floor.squaredLengthsOf(m_mesh.subTriangleOf(triangle));
        // By a margin, so that rounding cannot lead round in a circle.
        constexpr float margin = 1.001F;
        if (lengths[m_mesh.slotOf(longest)] > margin * lengths[slot] && !m_mesh.isHeld(longest))
            return longest;
    } while ((halfEdge = m_mesh.around(halfEdge)) != cut.halfEdge);
    return std::nullopt;
}

bool Refiner::isOnAChange(Index halfEdge) const
{
    Index other = halfEdge;
    do {
        if (m_hasChanged[m_mesh.triangleOf(other)] != 0)
            return true;
    } while ((other = m_mesh.around(other)) != halfEdge);
    return false;
}

/// The flips that are still to come there may make a split needless.
bool Refiner::isBesideAChange(Index triangle) const
{
    return !m_measure.isSampled() && std::ranges::any_of(m_mesh[triangle].halfEdges, [&](Index halfEdge) {
        const std::optional<Index> twin = m_mesh.twinOf(halfEdge);
        return twin && m_hasChanged[m_mesh.triangleOf(*twin)] != 0;
    });
}

/// It may split another triangle first, and leave this one for a later turn.
Refiner::Outcome Refiner::split(Index triangle, glm::vec3 weights, std::uint64_t budget)
{
    const int slot = edgeWithZeroWeight(weights);
    std::optional<Cut> cut;
    if (slot >= 0)
        cut = {m_mesh[triangle].halfEdges[slot], weights[(slot + 1) % 3]};
    else if (m_floor.holdsAnyBack() && !leavesWidePieces(triangle, weights) && !m_mesh.isHeld(longestEdgeOf(triangle)))
        cut = {longestEdgeOf(triangle)};
    if (cut && m_mesh.isHeld(cut->halfEdge))
        return Outcome::Impossible;
    constexpr int longestPath = 64;
    for (int steps = 0; cut && m_floor.holdsAnyBack() && steps < longestPath; ++steps) {
        const std::optional<Index> first = edgeToHalveFirst(*cut);
        if (!first)
            break;
        cut = {*first};
    }
    if (cut && isOnAChange(cut->halfEdge))
        return Outcome::Postponed;
    if (count() + (cut ? m_mesh.costOfSplitting(cut->halfEdge) : 2 * m_mesh.copiesOf(m_mesh[triangle].face)) > budget)
        return Outcome::OverBudget;
    const std::size_t first = m_changed.size();
    const auto firstNewPoint = Index(m_mesh.pointCount());
    if (!(cut ? m_mesh.splitEdge(cut->halfEdge, cut->along, m_changed)
              : m_mesh.splitTriangle(triangle, weights, m_changed)))
        return Outcome::Impossible;
    noteChanges(first, firstNewPoint);
    return Outcome::Done;
}

/// For the triangles of one split, which are those from `first` in m_changed.
void Refiner::noteChanges(std::size_t first, Index firstNewPoint)
{
    m_hasChanged.resize(m_mesh.size());
    for (const Index triangle : std::span(m_changed).subspan(first)) {
        m_hasChanged[triangle] = 1;
        for (const Index halfEdge : m_mesh[triangle].halfEdges) {
            if (m_mesh.startOf(halfEdge) >= firstNewPoint)
                m_changes.push_back({m_mesh[triangle].face, triangle, m_mesh.startOf(halfEdge)});
        }
    }
    if (!m_measure.isSampled())
        return;
    for (const Change& change : m_changes)
        flipAround(change, &Refiner::flipIfNotDelaunay, m_changed);
    m_changes.clear();
}

void Refiner::estimate(Index triangle)
{
    m_triangleErrors[triangle] = m_measure.estimate(m_mesh.subTriangleOf(triangle), HUGE_VALF);
}

/// Only the edge opposite the new point is tried, as flipping the others gains next to nothing. Each flip adds an edge
/// at that point, so the flipping ends.
void Refiner::flipAround(const Change& change, bool (Refiner::*flipIfWanted)(Index halfEdge),
                         Triangulation::Indices& flipped)
{
    thread_local Triangulation::Indices storage;
    Triangulation::Indices& pending = storage;
    pending.assign(1, change.triangle);
    while (!pending.empty()) {
        const std::array<Index, 3> halfEdges = m_mesh[pending.back()].halfEdges;
        pending.pop_back();
        const auto corner = std::size_t(
            std::ranges::find(halfEdges, change.point, [&](Index halfEdge) { return m_mesh.startOf(halfEdge); }) -
            halfEdges.begin());
        // A flip around another point may have taken the triangle away from this one.
        const Index halfEdge = halfEdges[(corner + 1) % 3];
        if (corner == 3 || !(this->*flipIfWanted)(halfEdge))
            continue;
        for (const Index triangle : {m_mesh.triangleOf(halfEdge), m_mesh.triangleOf(*m_mesh.twinOf(halfEdge))}) {
            pending.push_back(triangle);
            if (std::exchange(m_hasChanged[triangle], 1) == 0)
                flipped.push_back(triangle);
        }
    }
}

bool Refiner::flipIfNotDelaunay(Index halfEdge)
{
    const std::optional<Index> twin = m_mesh.twinOf(halfEdge);
    if (!twin || m_floor.isDelaunay(m_mesh[m_mesh.triangleOf(halfEdge)].face, m_mesh.quadAround(halfEdge)) ||
        !m_mesh.planFlip(halfEdge))
        return false;
    m_mesh.flip(halfEdge);
    return true;
}

/// A flip must lower the error or widen a sliver, and may harm neither.
bool Refiner::flipIfBetter(Index halfEdge)
{
    const auto flipped = m_mesh.planFlip(halfEdge);
    if (!flipped)
        return false;
    const std::array triangles = {m_mesh.triangleOf(halfEdge), m_mesh.triangleOf(*m_mesh.twinOf(halfEdge))};
    const float widthNow = std::min({1.0F, m_floor.widthOf(m_mesh.subTriangleOf(triangles[0])),
                                     m_floor.widthOf(m_mesh.subTriangleOf(triangles[1]))});
    const float widthThen = std::min({1.0F, m_floor.widthOf((*flipped)[0]), m_floor.widthOf((*flipped)[1])});
    const bool widens = widthThen > widthNow * 1.001F;
    if (!widens && widthThen < 1)
        return false;
    const float errorNow = std::max(m_triangleErrors[triangles[0]].error, m_triangleErrors[triangles[1]].error);
    if (errorNow == 0 && !widens)
        return false;
    const float allowed = widens ? errorNow : 0.99F * errorNow;
    std::array<TriangleError, 2> triangleErrors;
    for (int k = 0; k < 2; ++k) {
        if ((triangleErrors[k] = m_measure.estimate((*flipped)[k], allowed)).error > allowed)
            return false;
    }
    m_mesh.flip(halfEdge);
    m_triangleErrors[triangles[0]] = triangleErrors[0];
    m_triangleErrors[triangles[1]] = triangleErrors[1];
    return true;
}

} // namespace tessera::inline subdivision
