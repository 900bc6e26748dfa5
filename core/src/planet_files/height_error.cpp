#include "planet_files/height_error.h"

#include "base/bilinear.h"
#include "base/parallel.h"
#include "planet_files/pictures.h"

namespace tessera::planet {

HeightError::HeightError(const SheetLayout& layout, int steps, const JobControl& job)
    : m_layout(layout), m_steps(steps), m_sea(float(layout.terrain.radiusOf(-1) - layout.terrain.options.radius))
{
    const double sheets = layout.sheets();
    for (int sheet = 0; sheet < layout.sheets(); ++sheet)
        m_metres.push_back(metresOf(layout.terrain, gridOfSheet(layout, sheet, glm::ivec2(m_steps + 1)),
                                    subJob(job, sheet / sheets, (sheet + 1) / sheets)));
}

inline float HeightError::metresAt(int sheet, int x, int y) const
{
    return std::max(m_metres[sheet][std::size_t(m_steps - std::min(y, m_steps)) * (m_steps + 1) + std::min(x, m_steps)],
                    m_sea);
}

TriangleError HeightError::measureEvery(int stride, const SubTriangle& subTriangle) const
{
    const int sheet = int(subTriangle.face / 2);
    const std::array<glm::dvec2, 3> inGrid = cornersInGrid(subTriangle, m_steps);
    const double radius = m_layout.terrain.options.radius;
    glm::dmat3 corners;
    for (int k = 0; k < 3; ++k) {
        const glm::dvec2 point = pointOnSheet(subTriangle.face, subTriangle.corners[k]);
        corners[k] = m_layout.position(
            sheet, point, radius + filterLinearly(inGrid[k], [&](int x, int y) { return metresAt(sheet, x, y); }));
    }
    const double level = m_layout.region ? 0 : radius;
    // Less than this is the rounding of floats.
    const double least = (1e-6 * m_layout.terrain.options.relief + 1e-12) * radius;
    return worstInGrid(inGrid, stride, least, [&](int x, int y, const glm::dvec3& weights) {
        return std::abs(level + metresAt(sheet, x, y) - m_layout.heightOf(corners * weights));
    });
}

} // namespace tessera::planet
