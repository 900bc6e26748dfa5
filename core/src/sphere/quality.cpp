#include "sphere/quality.h"

#include <algorithm>

namespace tessera::inline spheres {
namespace {

double squaredLength(const glm::dvec3& vector)
{
    return glm::dot(vector, vector);
}

} // namespace

void TriangleExtremes::add(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c)
{
    const double ab = squaredLength(b - a);
    const double bc = squaredLength(c - b);
    const double ca = squaredLength(a - c);
    const double longest = std::max({ab, bc, ca});
    const double area = squaredLength(glm::cross(b - a, c - a)) / 4;
    // The point nearest the sphere's centre is the centre of the smallest circle round the triangle: the circumcentre,
    // or the middle of the longest edge if the triangle is obtuse.
    const bool obtuse = 2 * longest > ab + bc + ca;
    merge(TriangleExtremes(obtuse ? longest / 4 : ab * bc * ca / (16 * area), area, std::min({ab, bc, ca}), longest));
}

void TriangleExtremes::merge(const TriangleExtremes& other)
{
    m_widestCircle = std::max(m_widestCircle, other.m_widestCircle);
    m_smallestArea = std::min(m_smallestArea, other.m_smallestArea);
    m_largestArea = std::max(m_largestArea, other.m_largestArea);
    m_shortestEdge = std::min(m_shortestEdge, other.m_shortestEdge);
    m_longestEdge = std::max(m_longestEdge, other.m_longestEdge);
}

double TriangleExtremes::scale(const SphereOptions& options) const
{
    const double nearest = std::sqrt(1 - m_widestCircle);
    return options.radius * (options.fit == SphereFit::Balanced ? 2 / (1 + nearest) : 1);
}

SphereQuality TriangleExtremes::quality(const SphereOptions& options) const
{
    return {.maxError = options.radius - scale(options) * std::sqrt(1 - m_widestCircle),
            .areaRatio = std::sqrt(m_largestArea / m_smallestArea),
            .edgeRatio = std::sqrt(m_longestEdge / m_shortestEdge),
            .smallestArea = std::sqrt(m_smallestArea) * std::pow(scale(options), 2)};
}

} // namespace tessera::inline spheres
