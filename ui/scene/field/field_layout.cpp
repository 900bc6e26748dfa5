#include "scene/field/field_layout.h"

#include <algorithm>
#include <numbers>

namespace tessera::ui {
namespace {

constexpr glm::dvec2 spacing(2.4, 2.15);
/// A sphere's farthest distance from the default camera over its nearest.
constexpr double distanceRatio = 11;

glm::ivec2 gridFor(int count)
{
    const int rows = std::max(1, int(std::lround(std::sqrt(count / 1.25))));
    return {(count + rows - 1) / rows, rows};
}

} // namespace

FieldLayout::FieldLayout(int count)
    : m_count(count), m_grid(gridFor(count)), m_framedShare(std::min(1.0, std::pow(count / 14.0, -0.25))),
      m_viewingDistance(halfExtent().y * m_framedShare / std::tan(glm::radians(22.5)))
{
}

glm::dvec3 FieldLayout::position(int sphere, double clock) const
{
    const int row = sphere / m_grid.x;
    const int inRow = std::min(m_grid.x, m_count - row * m_grid.x);
    const glm::dvec2 cell(sphere % m_grid.x - (inRow - 1) / 2.0, (m_grid.y - 1) / 2.0 - row);

    // Irrational steps along rows and columns spread the phases evenly, and keep neighbours out of step.
    const double phase = (sphere % m_grid.x) * (std::numbers::phi - 1) + row * 0.7548776662 + clock / period;
    const double swing = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * phase);
    // Moving evenly in the logarithm of distance, and lingering at both ends, keeps half near and half far to the eye.
    const double away = glm::smoothstep(0.0, 1.0, swing);
    return {cell * spacing, m_viewingDistance * (1 - std::exp(away * std::log(distanceRatio)))};
}

glm::dvec2 FieldLayout::halfExtent() const
{
    return glm::dvec2(m_grid - 1) * spacing / 2.0 + 1.3;
}

double FieldLayout::depth() const
{
    return m_viewingDistance * (distanceRatio - 1);
}

} // namespace tessera::ui
