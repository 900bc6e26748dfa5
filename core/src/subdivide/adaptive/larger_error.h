#pragma once

#include "subdivide/adaptive/measure.h"

namespace tessera {

/// Whichever of two errors is the larger, in the units of the first.
class LargerError final : public Measure {
public:
    /// Both must outlive it, and `first` may be null. A unit of the second counts as `weight`.
    LargerError(const Measure* first, const Measure& second, float weight)
        : m_first(first), m_second(second), m_weight(weight)
    {
    }

    [[nodiscard]] Verdict estimate(const Piece& piece, float enough) const override
    {
        const Verdict first = m_first ? m_first->estimate(piece, enough) : Verdict();
        return first.error > enough ? first : larger(first, m_second.estimate(piece, enough / m_weight));
    }

    [[nodiscard]] Verdict measure(const Piece& piece) const override
    {
        return larger(m_first ? m_first->measure(piece) : Verdict(), m_second.measure(piece));
    }

    [[nodiscard]] bool isSampled() const override { return m_first && m_first->isSampled(); }

private:
    [[nodiscard]] Verdict larger(const Verdict& first, const Verdict& second) const
    {
        return first.error >= second.error * m_weight ? first : Verdict{second.error * m_weight, second.worst};
    }

    const Measure* m_first;
    const Measure& m_second;
    float m_weight;
};

} // namespace tessera
