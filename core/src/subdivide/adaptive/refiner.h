#pragma once

#include "subdivide/adaptive/angle_floor.h"
#include "subdivide/adaptive/error_queue.h"
#include "subdivide/adaptive/triangulation.h"

namespace tessera::inline subdivision {

/// Adds triangles where a measure says that the error is largest. It knows neither the scheme nor what is measured.
class Refiner {
public:
    struct Goal {
        double maxError = 0;
        std::uint64_t budget = UINT64_MAX;
        std::uint64_t maxTriangles = defaultMaxTriangles;
    };

    /// The faces and the measure must outlive it. Every count takes a shape's triangles as often as `copies` says, and
    /// includes `others` that it does not make.
    Refiner(const BaseFaces& faces, const Measure& measure, std::vector<std::uint64_t> copies, std::uint64_t others,
            const JobControl& job);

    /// Goes on from where it is. Throws LimitError once it can tell that `maxTriangles` will not do.
    ErrorReport::Stop refine(const Goal& goal, const JobControl& job);

    /// Takes over the measured errors of a closer look, where their errors pass `maxError`. Returns whether any does.
    bool requeue(std::span<const TriangleError> triangleErrors, double maxError);

    /// As Triangulation::hold().
    void hold(std::uint32_t face, unsigned edges) { m_mesh.hold(face, edges); }

    /// About how many triangles that error takes. The finer the mesh already is, the better the guess.
    [[nodiscard]] double expectedCount(double maxError) const;

    [[nodiscard]] std::uint64_t count() const { return m_mesh.resultSize() + m_others; }
    [[nodiscard]] const Triangulation& triangulation() const { return m_mesh; }
    /// For each triangle. Those that could be the largest are measured, and the others estimated.
    [[nodiscard]] Buffer<float> errors(const JobControl& job) const;
    [[nodiscard]] const std::vector<ErrorReport::Step>& history() const { return m_history; }

private:
    using Index = Triangulation::Index;
    enum class Outcome { Done, Postponed, Impossible, OverBudget };

    /// A place on an edge.
    struct Cut {
        Index halfEdge;
        float along = 0.5F;
    };

    /// A triangle that a split has changed or made, and the new point at one of its corners.
    struct Change {
        Index face;
        Index triangle;
        Index point;
    };

    [[nodiscard]] Triangulation::Indices takeWorst(const Goal& goal);
    /// Returns false if the budget is spent.
    bool splitEach(const Triangulation::Indices& triangles, const Goal& goal, const JobControl& job);
    void finishChanges(const JobControl& job);
    bool confirm(double maxError, const JobControl& job);
    void keepWatch(float worst, const Goal& goal, const JobControl& job);

    Outcome split(Index triangle, glm::vec3 weights, std::uint64_t budget);
    void noteChanges(std::size_t first, Index firstNewPoint);
    [[nodiscard]] bool isOnAChange(Index halfEdge) const;
    [[nodiscard]] bool isBesideAChange(Index triangle) const;
    [[nodiscard]] std::optional<Index> edgeToHalveFirst(const Cut& cut) const;
    [[nodiscard]] bool leavesWidePieces(Index triangle, const glm::vec3& weights) const;
    [[nodiscard]] Index longestEdgeOf(Index triangle) const;
    /// Adds the triangles that it changes to `flipped`, unless they have changed before.
    void flipAround(const Change& change, bool (Refiner::*flipIfWanted)(Index halfEdge),
                    Triangulation::Indices& flipped);
    bool flipIfBetter(Index halfEdge);
    bool flipIfNotDelaunay(Index halfEdge);
    void estimate(Index triangle);

    const Measure& m_measure;
    std::uint64_t m_others;
    Triangulation m_mesh;
    AngleFloor m_floor;
    Buffer<TriangleError> m_triangleErrors;
    ErrorQueue m_queue;
    std::vector<ErrorReport::Step> m_history;
    std::uint64_t m_nextForecast = 0;
    double m_expected = 0;

    // Of the present round.
    std::vector<Change> m_changes;
    /// Each triangle that has changed, once, and a flag for every triangle.
    Triangulation::Indices m_changed;
    Buffer<std::uint8_t> m_hasChanged;
};

} // namespace tessera::inline subdivision
