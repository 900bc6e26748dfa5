#pragma once

#include <tessera/sphere.h>

#include <glm/glm.hpp>

#include <cassert>

namespace tessera::inline spheres {

/// Where a method other than the recursive one puts the point with these weights of the first face's corners.
glm::dvec3 pointOfFirstFace(const SphereOptions& options, const glm::dvec3& w);

/// The points of a polyhedron's first face ABC on the unit sphere. Every other face is a rotated copy, so the square
/// roots and sines are paid for once. Row 0 is A; row r has r + 1 points, from edge AB to edge AC.
class FacePattern {
public:
    FacePattern(const SphereOptions& options, const JobControl& job);

    [[nodiscard]] const glm::dvec3& at(std::size_t row, std::size_t column) const
    {
        assert(column <= row);
        return m_points[row * (row + 1) / 2 + column];
    }

private:
    glm::dvec3& point(std::size_t row, std::size_t column) { return m_points[row * (row + 1) / 2 + column]; }
    void halveAndLift(std::size_t frequency, const JobControl& job);

    Buffer<glm::dvec3> m_points;
};

/// The two grid points of half the frequency that a point lies between; both are itself if it is one of them.
struct GridParents {
    std::size_t rowA, columnA, rowB, columnB;
};

constexpr GridParents gridParents(std::size_t row, std::size_t column, std::size_t step = 1)
{
    const std::size_t down = row & step;
    const std::size_t across = column & step;
    return {row - down, column - across, row + down, column + across};
}

} // namespace tessera::inline spheres
