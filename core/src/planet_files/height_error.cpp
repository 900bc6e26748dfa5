#include "planet_files/height_error.h"

#include "base/bilinear.h"
#include "base/parallel.h"
#include "planet_files/pictures.h"

#include <bit>

namespace tessera::planet {
namespace {

/// Where the terrain is rough a triangle is far smaller than the mean, and must still cover several points.
int stepsFor(std::uint64_t triangles, int sheets)
{
    const double points = std::clamp(40.0 * double(triangles), 1e6, std::max(2.5e7, double(triangles)));
    return int(std::bit_ceil(unsigned(std::sqrt(points / sheets))));
}

} // namespace

HeightError::HeightError(const SheetLayout& layout, std::uint64_t triangles, const JobControl& job)
    : m_layout(layout), m_steps(stepsFor(triangles, layout.sheets()))
{
    const double sheets = layout.sheets();
    for (int sheet = 0; sheet < layout.sheets(); ++sheet)
        m_metres.push_back(metresOf(layout.terrain, gridOfSheet(layout, sheet, glm::ivec2(m_steps + 1)),
                                    subJob(job, sheet / sheets, (sheet + 1) / sheets)));
}

double HeightError::radiusAt(int sheet, int x, int y) const
{
    const float metres =
        m_metres[sheet][std::size_t(m_steps - std::min(y, m_steps)) * (m_steps + 1) + std::min(x, m_steps)];
    return std::max(m_layout.terrain.options.radius + metres, m_layout.terrain.radiusOf(-1));
}

TriangleError HeightError::measure(const SubTriangle& subTriangle) const
{
    const int sheet = int(subTriangle.face / 2);
    std::array<glm::dvec2, 3> inGrid;
    glm::dmat3 corners;
    for (int k = 0; k < 3; ++k) {
        const glm::dvec2 point = pointOnSheet(subTriangle.face, subTriangle.corners[k]);
        inGrid[k] = (point + 1.0) * (m_steps / 2.0);
        corners[k] = m_layout.position(sheet, point,
                                       filterLinearly(inGrid[k], [&](int x, int y) { return radiusAt(sheet, x, y); }));
    }
    const auto twiceAreaFacing = [&](int k, const glm::dvec2& at) {
        return glm::determinant(glm::dmat2(inGrid[(k + 1) % 3] - at, inGrid[(k + 2) % 3] - at));
    };
    const double whole = twiceAreaFacing(0, inGrid[0]);
    const glm::ivec2 low = glm::ceil(glm::min(glm::min(inGrid[0], inGrid[1]), inGrid[2]));
    const glm::ivec2 high = glm::max(glm::max(inGrid[0], inGrid[1]), inGrid[2]);
    const double level = m_layout.region ? m_layout.terrain.options.radius : 0;
    // Less than this is the rounding of floats.
    double worst = 1e-6 * m_layout.terrain.options.relief * m_layout.terrain.options.radius +
                   1e-12 * m_layout.terrain.options.radius;
    TriangleError triangleError;
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            const glm::dvec2 at(x, y);
            const glm::dvec3 areas(twiceAreaFacing(0, at), twiceAreaFacing(1, at), twiceAreaFacing(2, at));
            if (std::min({areas.x, areas.y, areas.z}) < 0)
                continue;
            const glm::dvec3 weights = areas / whole;
            const double error = std::abs(radiusAt(sheet, x, y) - level - m_layout.heightOf(corners * weights));
            if (error > worst && std::max({weights.x, weights.y, weights.z}) < 0.999) {
                worst = error;
                triangleError = {float(error), weights};
            }
        }
    }
    return triangleError;
}

} // namespace tessera::planet
