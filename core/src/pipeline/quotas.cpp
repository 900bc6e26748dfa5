// A copy of the refiner goes ahead to a trial budget, and is kept if every quota still holds. Shares grow about as the
// triangles do, so a few trials find where the next quota fills.

#include "pipeline/quotas.h"

#include "base/parallel.h"
#include "subdivide/held_edges.h"

#include <algorithm>

namespace tessera::inline pipeline {
namespace {

constexpr double fullShare = 0.995;
/// Between that and 1.
constexpr double aimedShare = 0.998;

bool isMorphed(const BaseFaces& faces, std::size_t face)
{
    return !faces.surfaceOf(face).targetsOf(faces[face].inGroup).empty();
}

class QuotaSearch {
public:
    QuotaSearch(std::optional<Refiner>& refiner, const BaseFaces& faces, std::span<const Quotas::Scope> scopes,
                const SharesUsedBy& sharesUsedBy)
        : m_refiner(refiner), m_faces(faces), m_scopes(scopes),
          m_sharesUsedBy(sharesUsedBy), m_kept{refiner->count(), sharesUsedBy(*refiner)}, m_growth(scopes.size()),
          m_isFull(scopes.size())
    {
        closeFrom(fullShare, m_kept);
    }

    ErrorReport::Stop run(const Refiner::Goal& goal, const JobControl& job)
    {
        using Stop = ErrorReport::Stop;
        for (;;) {
            checkpoint(job, progress());
            Refiner ahead = *m_refiner;
            Trial trial{std::min(nextBudget(), goal.budget)};
            const Stop stop = ahead.refine({goal.maxError, trial.budget, goal.maxTriangles}, withoutProgress(job));
            trial.shares = m_sharesUsedBy(ahead);
            noteGrowth(trial, ahead.count());
            if (overflows(trial)) {
                m_tooMuch = std::move(trial);
            } else {
                m_refiner.emplace(std::move(ahead));
                m_kept = std::move(trial);
                closeFrom(fullShare, m_kept);
                if (stop != Stop::Budget || m_kept.budget == goal.budget)
                    return stop == Stop::Blocked && std::ranges::count(m_isFull, true) > 0 ? Stop::EngineLimits : stop;
            }
            if (m_tooMuch && m_tooMuch->budget <= m_kept.budget + 1)
                closeFrom(std::nextafter(1.0, 2.0), Trial(*m_tooMuch));
        }
    }

private:
    struct Trial {
        std::uint64_t budget = 0;
        std::vector<double> shares;
    };

    /// A share may fall a little, which progress must not.
    double progress()
    {
        double sum = 0;
        for (const double share : m_kept.shares)
            sum += std::min(share, 1.0);
        return m_furthest = std::max(m_furthest, sum / double(std::max<std::size_t>(m_kept.shares.size(), 1)));
    }

    [[nodiscard]] bool overflows(const Trial& trial) const
    {
        for (std::size_t quota = 0; quota < m_scopes.size(); ++quota) {
            if (!m_isFull[quota] && trial.shares[quota] > 1)
                return true;
        }
        return false;
    }

    void noteGrowth(const Trial& trial, std::uint64_t triangles)
    {
        const auto added = double(triangles - m_refiner->count());
        for (std::size_t quota = 0; added > 0 && quota < m_scopes.size(); ++quota)
            m_growth[quota] = (trial.shares[quota] - m_kept.shares[quota]) / added;
    }

    [[nodiscard]] std::uint64_t nextBudget() const
    {
        double step = double(m_kept.budget) / 2 + 64;
        for (std::size_t quota = 0; quota < m_scopes.size(); ++quota) {
            if (!m_isFull[quota] && m_growth[quota] > 0)
                step = std::min(step, (aimedShare - m_kept.shares[quota]) / m_growth[quota]);
        }
        // Well inside the gap, so that it shrinks even where the guess is poor.
        if (const double gap = m_tooMuch ? double(m_tooMuch->budget - m_kept.budget) : 0; gap > 0)
            step = std::clamp(step, gap / 8, gap * 7 / 8);
        return m_kept.budget + std::max<std::uint64_t>(std::uint64_t(std::max(step, 0.0)), 1);
    }

    void closeFrom(double share, const Trial& trial)
    {
        for (std::size_t quota = 0; quota < m_scopes.size(); ++quota) {
            if (m_isFull[quota] || trial.shares[quota] < share)
                continue;
            m_isFull[quota] = true;
            m_tooMuch.reset();
            holdFacesOf(m_scopes[quota]);
        }
    }

    void holdFacesOf(const Quotas::Scope& scope)
    {
        for (std::uint32_t face = 0; face < m_faces.size(); ++face) {
            const std::size_t shape = m_faces.groupOf(face).members[m_faces[face].inGroup.member].shape;
            if (std::ranges::binary_search(scope.shapes, shape) && (!scope.isOfMorphs || isMorphed(m_faces, face)))
                m_refiner->hold(face, allEdgesHeld);
        }
    }

    std::optional<Refiner>& m_refiner;
    const BaseFaces& m_faces;
    std::span<const Quotas::Scope> m_scopes;
    const SharesUsedBy& m_sharesUsedBy;
    Trial m_kept;
    /// The smallest that overflowed since the last quota was closed.
    std::optional<Trial> m_tooMuch;
    /// Of each share, for a triangle anywhere in the model.
    std::vector<double> m_growth;
    std::vector<bool> m_isFull;
    double m_furthest = 0;
};

} // namespace

ErrorReport::Stop refineWithinQuotas(std::optional<Refiner>& refiner, const BaseFaces& faces, const Refiner::Goal& goal,
                                     std::span<const Quotas::Scope> scopes, const SharesUsedBy& sharesUsedBy,
                                     const JobControl& job)
{
    return QuotaSearch(refiner, faces, scopes, sharesUsedBy).run(goal, job);
}

} // namespace tessera::inline pipeline
