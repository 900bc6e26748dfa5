#pragma once

#include "planet_files/sheet_layout.h"
#include "subdivide/adaptive/measure.h"

namespace tessera::planet {

/// Faces 2s and 2s + 1 are the halves of sheet s, from opposite corners.
inline glm::dvec2 pointOnSheet(std::uint32_t face, const FacePoint& point)
{
    return (2.0 * glm::dvec2(point) - 1.0) * (face % 2 == 0 ? 1.0 : -1.0);
}

/// How far above or below a flat triangle the ground or the sea lies, in metres, at the points of a fine grid.
class HeightError final : public Measure {
public:
    /// The grid is fine enough for so many triangles. The layout must outlive it.
    HeightError(const SheetLayout& layout, std::uint64_t triangles, const JobControl& job);

    [[nodiscard]] TriangleError estimate(const SubTriangle& subTriangle, float /*enough*/) const override
    {
        return measure(subTriangle);
    }
    [[nodiscard]] TriangleError measure(const SubTriangle& subTriangle) const override;
    [[nodiscard]] bool isSampled() const override { return true; }

    [[nodiscard]] int steps() const { return m_steps; }

private:
    [[nodiscard]] double radiusAt(int sheet, int x, int y) const;

    const SheetLayout& m_layout;
    /// Along a sheet. It is a power of 2, so that a vertex can lie exactly on any point of the grid.
    int m_steps;
    /// Of each sheet, as metresOf() gives them.
    std::vector<Buffer<float>> m_metres;
};

} // namespace tessera::planet
