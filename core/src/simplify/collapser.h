#pragma once

#include "simplify/edited_surface.h"
#include "simplify/edits.h"

namespace tessera::inline simplifying {

/// Collapses the cheapest edges of a surface: by their quadrics, or once it is measuring by the error that they leave.
class Collapser {
public:
    /// It must outlive this.
    explicit Collapser(EditedSurface& surface) : m_surface(surface) {}

    /// Goes on until the count is down to `budget`, or no collapse costs `mostCost` or less.
    void collapseTo(std::uint64_t budget, float mostCost, const JobControl& job);

    /// For a surface that has stalled: lets collapses join sheets and close tunnels, except in solids.
    void allowTopologyToChange();

    /// Whether the last of a small piece may go even before measuring has started.
    bool removesPiecesEarly = false;

private:
    /// The cheapest that was found for a vertex.
    struct Candidate {
        float cost = HUGE_VALF;
        Index neighbour = noIndex;
        /// A bit for each neighbour, by a hash, that was refused when it was tried.
        std::uint64_t refused = 0;
    };

    void updateCandidates(const JobControl& job);
    /// An estimate is quick. A final plan looks for a better place, verifies it, and heeds crossings.
    enum class Effort { Estimate, Final };
    /// Returns its cost, or something above `enough`.
    float plan(Index a, Index b, Edit& edit, PatchError* error, Effort effort, float enough = HUGE_VALF) const;
    float improvePlace(Edit& edit, PatchError& error) const;
    /// What stood in the way of a collapse may have moved since.
    void forgetRefusals();
    [[nodiscard]] float costOfVanishing(const Edit& edit) const;
    void findCandidate(Index vertex, Edit& edit, PatchError* error);

    EditedSurface& m_surface;
    Topology m_topology = Topology::Keep;
    std::vector<Candidate> m_candidates;
};

} // namespace tessera::inline simplifying
