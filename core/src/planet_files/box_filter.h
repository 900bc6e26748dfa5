#pragma once

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace tessera::planet {

/// Averages rows of pixels into fewer and larger ones, by the area that they share. NaN counts for nothing.
class BoxFilter {
public:
    BoxFilter(const glm::ivec2& from, const glm::ivec2& to, float* result)
        : m_from(from), m_to(to), m_result(result), m_row(std::size_t(to.x) + 1), m_sums(m_row.size(), glm::dvec2(0))
    {
    }

    /// In order, from the first.
    void addRow(int y, std::span<const float> values)
    {
        std::ranges::fill(m_row, glm::dvec2(0));
        for (int x = 0; x < m_from.x; ++x) {
            const auto [target, share] = spreadOf(x, 0);
            const glm::dvec2 weighted = std::isnan(values[x]) ? glm::dvec2(0) : glm::dvec2(values[x], 1);
            m_row[target] += weighted * share;
            m_row[target + 1] += weighted * (1 - share);
        }
        const auto [target, share] = spreadOf(y, 1);
        const bool endsTarget = y + 1 == m_from.y || spreadOf(y + 1, 1).first > target;
        for (int x = 0; x < m_to.x; ++x) {
            m_sums[x] += m_row[x] * share;
            if (!endsTarget)
                continue;
            m_result[target * m_to.x + x] = m_sums[x].y > 0 ? float(m_sums[x].x / m_sums[x].y) : NAN;
            m_sums[x] = m_row[x] * (1 - share);
        }
    }

private:
    /// The large pixel in which a small one starts, and the share of it that lies there.
    [[nodiscard]] std::pair<std::size_t, double> spreadOf(std::int64_t pixel, int axis) const
    {
        const std::int64_t target = pixel * m_to[axis] / m_from[axis];
        return {target, std::min(1.0, double((target + 1) * m_from[axis] - pixel * m_to[axis]) / m_to[axis])};
    }

    glm::ivec2 m_from;
    glm::ivec2 m_to;
    float* m_result;
    /// Sums of values, and of their weights.
    std::vector<glm::dvec2> m_row;
    std::vector<glm::dvec2> m_sums;
};

} // namespace tessera::planet
