// Worst first: the triangle with the largest error is split where the measure says. Then the edges nearby are flipped
// wherever that lowers the error, which turns long triangles along the directions in which the surface is straight.
// For an image, edges are flipped to a Delaunay triangulation instead, which needs no measuring (Garland and Heckbert,
// "Fast Polygonal Approximation of Terrains and Height Fields", 1995).
//
// It runs on one thread, as each step depends on the last. So the result is the same on any number.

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
      m_floor(faces, measure.isSampled() ? 0 : angleShare), m_triangleErrors(m_mesh.size())
{
    const auto measureFace = [&](std::size_t triangle) {
        m_triangleErrors[triangle] = measure.measure(m_mesh.subTriangleOf(Index(triangle)));
    };
    parallelForEach(m_mesh.size(), job, measureFace, 1024);
    for (Index triangle = 0; triangle < m_mesh.size(); ++triangle)
        m_queue.set(triangle, m_triangleErrors[triangle].error);
    m_history.push_back({count(), m_queue.worst().error});
}

void Refiner::record(Index triangle, const TriangleError& triangleError)
{
    if (triangle == m_triangleErrors.size())
        m_triangleErrors.push_back({});
    m_triangleErrors[triangle] = triangleError;
    m_queue.set(triangle, triangleError.error);
}

ErrorReport::Stop Refiner::refine(const Goal& goal, const JobControl& job)
{
    using Stop = ErrorReport::Stop;
    m_nextForecast = 0;
    do {
        while (m_queue.worst().error > goal.maxError) {
            keepWatch(goal, job);
            const Index triangle = m_queue.worst().triangle;
            Outcome outcome = split(triangle, m_triangleErrors[triangle].worst, goal.budget);
            // A sample may be too near a sliver for a vertex to fit. The halves get other neighbours.
            if (outcome == Outcome::Impossible && m_measure.isSampled())
                outcome = split(triangle, edgeMidpoint(m_mesh.slotOf(longestEdgeOf(triangle))), goal.budget);
            if (outcome == Outcome::OverBudget)
                return Stop::Budget;
            if (outcome == Outcome::Impossible)
                m_queue.set(triangle, 0);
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
            record(triangle, triangleErrors[triangle]);
            anyPasses = true;
        }
    }
    return anyPasses;
}

/// Keeps the history, reports progress, and gives up early on what would pass the limit.
void Refiner::keepWatch(const Goal& goal, const JobControl& job)
{
    const std::uint64_t made = count();
    if (made > m_history.back().triangles + m_history.back().triangles / 16)
        m_history.push_back({made, std::min<double>(m_queue.worst().error, m_history.back().maxError)});
    if (made >= m_nextForecast) {
        const bool isFirst = m_nextForecast == 0;
        m_expected =
            goal.maxError > 0 ? std::min(expectedCount(goal.maxError), double(goal.budget)) : double(goal.budget);
        m_nextForecast = made + (isFirst ? std::max<std::uint64_t>(made / 8, 20'000) : made);
        // Whole faces say little about how well long triangles will fit them.
        requireTrianglesSoFar(m_expected / (isFirst ? 100 : 2), goal.maxTriangles, "That error");
    }
    if (m_steps++ % 256 == 0) {
        requireTrianglesSoFar(double(made), goal.maxTriangles, "That error");
        checkpoint(job, std::min(1.0, double(made) / m_expected));
    }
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
    const float near = leastShare * m_queue.worst().error;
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
    if (count() + (cut ? m_mesh.costOfSplitting(cut->halfEdge) : 2 * m_mesh.copiesOf(m_mesh[triangle].face)) > budget)
        return Outcome::OverBudget;
    m_changed.clear();
    const auto firstNewPoint = Index(m_mesh.pointCount());
    if (!(cut ? m_mesh.splitEdge(cut->halfEdge, cut->along, m_changed)
              : m_mesh.splitTriangle(triangle, weights, m_changed)))
        return Outcome::Impossible;
    if (m_measure.isSampled()) {
        m_unmeasured = m_changed;
        flipAround(firstNewPoint, &Refiner::flipIfNotDelaunay);
        std::ranges::sort(m_unmeasured);
        m_unmeasured.erase(std::unique(m_unmeasured.begin(), m_unmeasured.end()), m_unmeasured.end());
        estimateAll(m_unmeasured);
    } else {
        estimateAll(m_changed);
        flipAround(firstNewPoint, &Refiner::flipIfBetter);
    }
    return Outcome::Done;
}

void Refiner::estimateAll(const Triangulation::Indices& triangles)
{
    for (const Index triangle : triangles)
        record(triangle, m_measure.estimate(m_mesh.subTriangleOf(triangle), HUGE_VALF));
}

/// Starts from the changed triangles, and spreads outwards.
void Refiner::flipAround(Index firstNewPoint, bool (Refiner::*flipIfWanted)(Index halfEdge))
{
    // Only the edge opposite the new point is tried, as flipping the others gains next to nothing. Each flip adds an
    // edge at that point, so the flipping ends.
    while (!m_changed.empty()) {
        const Index triangle = m_changed.back();
        m_changed.pop_back();
        const std::array<Index, 3> halfEdges = m_mesh[triangle].halfEdges;
        const int corner = m_mesh.startOf(halfEdges[0]) >= firstNewPoint   ? 0
                           : m_mesh.startOf(halfEdges[1]) >= firstNewPoint ? 1
                                                                           : 2;
        if (const Index halfEdge = halfEdges[(corner + 1) % 3]; (this->*flipIfWanted)(halfEdge)) {
            m_changed.push_back(m_mesh.triangleOf(halfEdge));
            m_changed.push_back(m_mesh.triangleOf(*m_mesh.twinOf(halfEdge)));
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
    m_unmeasured.push_back(m_mesh.triangleOf(halfEdge));
    m_unmeasured.push_back(m_mesh.triangleOf(*twin));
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
    record(triangles[0], triangleErrors[0]);
    record(triangles[1], triangleErrors[1]);
    return true;
}

} // namespace tessera::inline subdivision
