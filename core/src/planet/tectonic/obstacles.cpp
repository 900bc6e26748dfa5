#include "planet/tectonic/obstacles.h"

namespace tessera::planet {

void Obstacles::reset(std::span<const Reach* const> reaches, std::span<const Reach* const> bending,
                      float metresPerRadian)
{
    m_metresPerRadian = metresPerRadian;
    glm::vec3 low(1);
    glm::vec3 high(-1);
    for (const Reach* reach : bending) {
        const glm::vec3 middle = (reach->from + reach->to) / 2.0F;
        const float range = 0.7F * glm::distance(reach->from, reach->to);
        low = glm::min(low, middle - range);
        high = glm::max(high, middle + range);
    }
    m_near.resize(reaches.size());
    std::size_t count = 0;
    for (const Reach* reach : reaches) {
        const glm::vec3 gap = glm::max(glm::min(reach->from, reach->to) - high, low - glm::max(reach->from, reach->to));
        m_near[count] = reach;
        count += std::max({gap.x, gap.y, gap.z}) < 0 ? 1 : 0;
    }
    for (std::vector<float>& column : m_columns)
        column.resize(count);
    for (std::size_t row = 0; row < count; ++row) {
        const Reach& reach = *m_near[row];
        const glm::vec3 chord = reach.to - reach.from;
        for (int axis = 0; axis < 3; ++axis) {
            m_columns[From + axis][row] = reach.from[axis];
            m_columns[Chord + axis][row] = chord[axis];
        }
        m_columns[Shrink][row] = 1 / (glm::dot(chord, chord) + 1e-18F);
        m_columns[Channel][row] = positivePart(reach.channel()) / metresPerRadian;
    }
}

bool Obstacles::allowBend(const Reach& reach, const glm::vec3& middle, const glm::vec3& source) const
{
    const auto vectorAt = [&](int first, std::size_t row) {
        return glm::vec3(m_columns[first][row], m_columns[first + 1][row], m_columns[first + 2][row]);
    };
    const glm::vec3 half = (reach.to - reach.from) / 2.0F;
    const glm::vec3 left = glm::normalize(glm::cross(reach.from, half));
    const float moved = glm::dot(middle - reach.from, left);
    const float room = std::abs(moved) + positivePart(reach.channel()) / m_metresPerRadian;
    // From the old middle, these count to 1 at the ends and at twice the bend.
    const glm::vec3 lengthwise = half / glm::dot(half, half);
    const glm::vec3 sideways = left / (2 * moved + std::copysign(1e-12F, moved));
    const glm::vec3 toMiddle = middle - reach.from - half;
    int blocking = 0;
    for (std::size_t row = 0; row < m_columns[0].size(); ++row) {
        const glm::vec3 offset = middle - vectorAt(From, row);
        const glm::vec3 chord = vectorAt(Chord, row);
        const glm::vec3 off =
            offset - chord * std::min(positivePart(glm::dot(offset, chord) * m_columns[Shrink][row]), 1.0F);
        const float needed = room + m_columns[Channel][row];
        const float across = glm::dot(toMiddle - offset, sideways);
        const int isSwept = int(across > 0) & int(across + std::abs(glm::dot(toMiddle - offset, lengthwise)) < 0.99F);
        const glm::vec3 fromSource = vectorAt(From, row) - source;
        blocking += (int(glm::dot(off, off) < needed * needed) | isSwept) & int(glm::dot(fromSource, fromSource) > 0);
    }
    return blocking == 0;
}

} // namespace tessera::planet
