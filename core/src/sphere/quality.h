#pragma once

#include <tessera/sphere.h>

#include <glm/glm.hpp>

#include <limits>

namespace tessera::inline spheres {

/// The extremes among triangles whose corners lie on the unit sphere.
class TriangleExtremes {
public:
    TriangleExtremes() = default;

    void add(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c);
    void merge(const TriangleExtremes& other);

    /// What the unit mesh must be multiplied by to have the options' radius and fit.
    [[nodiscard]] double scale(const SphereOptions& options) const;
    [[nodiscard]] SphereQuality quality(const SphereOptions& options) const;

private:
    TriangleExtremes(double circle, double area, double shortestEdge, double longestEdge)
        : m_widestCircle(circle), m_smallestArea(area), m_largestArea(area), m_shortestEdge(shortestEdge),
          m_longestEdge(longestEdge)
    {
    }

    static constexpr double infinity = std::numeric_limits<double>::infinity();

    // All squared, to keep roots out of the loop.
    double m_widestCircle = 0;
    double m_smallestArea = infinity;
    double m_largestArea = 0;
    double m_shortestEdge = infinity;
    double m_longestEdge = 0;
};

} // namespace tessera::inline spheres
