#pragma once

#include "planet_files/sheet_layout.h"
#include "subdivide/adaptive/measure.h"

namespace tessera::planet {

/// Faces 2s and 2s + 1 are the halves of sheet s, from opposite corners.
inline glm::dvec2 pointOnSheet(std::uint32_t face, const FacePoint& point)
{
    return (2.0 * glm::dvec2(point) - 1.0) * (face % 2 == 0 ? 1.0 : -1.0);
}

/// A sub-triangle's corners, on a grid of so many steps across its sheet.
inline std::array<glm::dvec2, 3> cornersInGrid(const SubTriangle& subTriangle, int steps)
{
    std::array<glm::dvec2, 3> corners;
    for (int k = 0; k < 3; ++k)
        corners[k] = (pointOnSheet(subTriangle.face, subTriangle.corners[k]) + 1.0) * (steps / 2.0);
    return corners;
}

/// The largest errorAt(x, y, weights) above `least`, of every `stride`th point of a grid that is in a triangle but no
/// corner of it.
template <class ErrorAt>
TriangleError worstInGrid(const std::array<glm::dvec2, 3>& corners, int stride, double least, const ErrorAt& errorAt)
{
    const glm::dvec3 xs(corners[0].x, corners[1].x, corners[2].x);
    const glm::dvec3 ys(corners[0].y, corners[1].y, corners[2].y);
    const auto next = [](const glm::dvec3& values) { return glm::dvec3(values.y, values.z, values.x); };
    // Twice the area that faces each corner is linear in the point.
    const glm::dvec3 atOrigin = glm::cross(xs, ys);
    const glm::dvec3 alongX = next(ys) - next(next(ys));
    const glm::dvec3 alongY = next(next(xs)) - next(xs);
    const double toWeights = 1 / (atOrigin.x + atOrigin.y + atOrigin.z);
    const auto roundedUp = [&](double value) { return (int(std::ceil(value)) + stride - 1) / stride * stride; };
    TriangleError worst;
    for (int y = roundedUp(std::min({ys.x, ys.y, ys.z})); y <= std::max({ys.x, ys.y, ys.z}); y += stride) {
        const glm::dvec3 inRow = atOrigin + alongY * double(y);
        double first = std::min({xs.x, xs.y, xs.z});
        double last = std::max({xs.x, xs.y, xs.z});
        for (int k = 0; k < 3; ++k) {
            if (alongX[k] > 0)
                first = std::max(first, -inRow[k] / alongX[k]);
            else if (alongX[k] < 0)
                last = std::min(last, -inRow[k] / alongX[k]);
        }
        for (int x = roundedUp(first); x <= last; x += stride) {
            const glm::dvec3 weights = (inRow + alongX * double(x)) * toWeights;
            const double error = errorAt(x, y, weights);
            if (error > least && std::max({weights.x, weights.y, weights.z}) < 0.999) {
                least = error;
                worst = {float(error), glm::max(weights, 0.0)};
            }
        }
    }
    return worst;
}

/// How far above or below a flat triangle the ground or the sea lies, in metres, at the points of a fine grid.
class HeightError final : public Measure {
public:
    /// The steps along a sheet are a power of 2, so that a vertex can lie exactly on any point of the grid. The layout
    /// must outlive it.
    HeightError(const SheetLayout& layout, int steps, const JobControl& job);

    [[nodiscard]] TriangleError estimate(const SubTriangle& subTriangle, float /*enough*/) const override
    {
        return measure(subTriangle);
    }
    [[nodiscard]] TriangleError measure(const SubTriangle& subTriangle) const override
    {
        return measureEvery(1, subTriangle);
    }
    /// At only every `stride`th point each way.
    [[nodiscard]] TriangleError measureEvery(int stride, const SubTriangle& subTriangle) const;
    [[nodiscard]] bool isSampled() const override { return true; }

private:
    /// Above the radius, which floats would hold only to half a metre.
    [[nodiscard]] float metresAt(int sheet, int x, int y) const;

    const SheetLayout& m_layout;
    int m_steps;
    float m_sea;
    /// Of each sheet, as metresOf() gives them.
    std::vector<Buffer<float>> m_metres;
};

} // namespace tessera::planet
