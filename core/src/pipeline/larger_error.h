#pragma once

#include "subdivide/adaptive/measure.h"

namespace tessera::inline pipeline {

/// Whichever of two errors is the larger, in the units of the first.
class LargerError final : public Measure {
public:
    /// Both must outlive it, and `first` may be null. A unit of the second counts as `weight`.
    LargerError(const Measure* first, const Measure& second, float weight)
        : m_first(first), m_second(second), m_weight(weight)
    {
    }

    [[nodiscard]] TriangleError estimate(const SubTriangle& subTriangle, float enough) const override
    {
        const TriangleError first = m_first ? m_first->estimate(subTriangle, enough) : TriangleError();
        return first.error > enough ? first : larger(first, m_second.estimate(subTriangle, enough / m_weight));
    }

    [[nodiscard]] TriangleError measure(const SubTriangle& subTriangle) const override
    {
        return larger(m_first ? m_first->measure(subTriangle) : TriangleError(), m_second.measure(subTriangle));
    }

    [[nodiscard]] bool isSampled() const override { return m_first && m_first->isSampled(); }

private:
    [[nodiscard]] TriangleError larger(const TriangleError& first, const TriangleError& second) const
    {
        return first.error >= second.error * m_weight ? first : TriangleError{second.error * m_weight, second.worst};
    }

    const Measure* m_first;
    const Measure& m_second;
    float m_weight;
};

} // namespace tessera::inline pipeline
