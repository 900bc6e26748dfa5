#include "subdivide/relief/relief_error.h"

#include "mesh/closest_point.h"
#include "mesh/normals.h"

#include <tessera/error.h>

namespace tessera::inline subdivision {
namespace {

constexpr double mostSamples = 1e9;

/// About how many are looked at first in a sub-triangle that has far more.
constexpr double samplesAtAGlance = 64;

/// A sub-triangle's corners, a column each.
struct ReliefCorners {
    glm::dmat3 rest;
    glm::dmat3 displaced;
};

ReliefCorners displaceCorners(const Relief& relief, std::size_t face, const glm::dmat3& onFace,
                              const std::array<RestPoint, 3>& restPoints)
{
    ReliefCorners corners;
    for (int k = 0; k < 3; ++k) {
        corners.rest[k] = restPoints[k].position;
        corners.displaced[k] = corners.rest[k] + relief.offsetAt(face, onFace[k], restPoints[k]);
    }
    return corners;
}

} // namespace

ReliefError::ReliefError(const Relief& relief, const ShapeError& shape, std::optional<double> maxError,
                         const JobControl& job)
    : m_relief(relief), m_shape(shape), m_scanner(relief, job),
      m_surelyTooLarge(maxError ? 2 * *maxError : relief.depth() * relief.surface.unit() / 8),
      m_noise(shape.noise() + 1e-4 * relief.reach() * relief.surface.unit())
{
    double total = 0;
    for (std::uint32_t face = 0; face < relief.surface.size(); ++face)
        total += m_scanner.countSamples({face, faceCorners});
    if (!(total <= mostSamples))
        throw LimitError("The height map would lay over a billion texels on the surface. Give a larger tile or a "
                         "smaller image.");
}

bool ReliefError::hasShapeError(std::size_t face) const
{
    return m_relief.surface.isCurved() || m_relief.surface.faces.meshOf(face).influencesPerVertex > 0;
}

TriangleError ReliefError::ofRelief(const SubTriangle& subTriangle, int glance) const
{
    TriangleError found = m_scanner.scan(subTriangle, glance);
    if (const TriangleError between = glance == 0 ? betweenTexels(subTriangle) : TriangleError();
        between.error > found.error)
        found = between;
    const double error = found.error * m_relief.surface.unit();
    return {error > m_noise ? float(error) : 0, found.worst};
}

/// On a curved surface the normal turns, and with it a mitre or a blend of projections. Where a crease fades out, those
/// change the relief by its whole height within less than a texel. A triangle can stand in for such a cliff, so it is
/// the distance to it that counts.
TriangleError ReliefError::betweenTexels(const SubTriangle& subTriangle) const
{
    const RestSurface& surface = m_relief.surface;
    if (!surface.isCurved())
        return {};
    const std::optional<FaceMask>& mask = m_relief.layout.pattern;
    const bool isNearJoin =
        m_relief.isNearJoin(subTriangle) || (mask && mask->over(subTriangle) == FaceMask::Cover::Part);
    if (!isNearJoin && m_relief.projection.onlyChartOf(subTriangle.face) != HeightProjection::NoChart)
        return {};
    const glm::dmat3 onFace = cornerWeightsOf(subTriangle);
    const std::array<RestPoint, 3> corners = surface.atEach(subTriangle.face, onFace);
    constexpr double slightTurn = 0.99;
    const auto turnAlong = [&](int edge) { return glm::dot(corners[edge].normal, corners[(edge + 1) % 3].normal); };
    if (!isNearJoin && std::min({turnAlong(0), turnAlong(1), turnAlong(2)}) > slightTurn)
        return {};
    const auto [rest, displaced] = displaceCorners(m_relief, subTriangle.face, onFace, corners);
    // The normal of a sliver can turn right round at one point, which no triangle is small enough to follow.
    const double longest =
        std::max({glm::distance(rest[0], rest[1]), glm::distance(rest[1], rest[2]), glm::distance(rest[2], rest[0])});
    const double width = glm::length(glm::cross(rest[1] - rest[0], rest[2] - rest[0])) / longest;
    if (!(width > m_relief.reach() / 50))
        return {};
    constexpr int steps = 8;
    TriangleError worst;
    for (int u = 0; u < steps; ++u) {
        for (int v = u == 0 ? 1 : 0; v < steps && u + v <= steps; ++v) {
            const glm::dvec3 weights = glm::dvec3(steps - u - v, u, v) / double(steps);
            const glm::dvec3 point = onFace * weights;
            const glm::dvec3 offset =
                m_relief.offsetAt(subTriangle.face, point, m_relief.restPointAt(subTriangle.face, point));
            if (const auto error = float(closestOnTriangle(rest * weights + offset, displaced).distance);
                error > worst.error)
                worst = {error, weights};
        }
    }
    return worst;
}

/// A surface may slide within itself, which is no error of its shape. On a slope of the relief, it is one.
TriangleError ReliefError::ofDrift(const SubTriangle& subTriangle) const
{
    const glm::dmat3 onFace = cornerWeightsOf(subTriangle);
    const std::array<RestPoint, 3> corners = m_relief.surface.atEach(subTriangle.face, onFace);
    const std::array<RestPoint, 3> middles = m_relief.surface.atEach(subTriangle.face, middlesOf(onFace));
    const auto [rest, displaced] = displaceCorners(m_relief, subTriangle.face, onFace, corners);
    const glm::dvec3 normal = unitOrZero(glm::cross(displaced[1] - displaced[0], displaced[2] - displaced[0]));
    glm::vec3 errors;
    for (int edge = 0; edge < 3; ++edge) {
        const glm::dvec3 weights = edgeMidpoint(edge);
        const RestPoint& middle = middles[edge];
        const glm::dvec3 downhill = normal - middle.normal * glm::dot(normal, middle.normal);
        errors[edge] = float(std::abs(glm::dot(middle.position - rest * weights, downhill)) * m_relief.surface.unit());
    }
    const int worst = indexOfLargest(errors);
    return {errors[worst] > m_noise ? errors[worst] : 0, edgeMidpoint(worst)};
}

TriangleError ReliefError::sum(const SubTriangle& subTriangle, const TriangleError& relief,
                               const TriangleError& shape) const
{
    const TriangleError drift = m_relief.surface.isCurved() ? ofDrift(subTriangle) : TriangleError();
    const TriangleError& under = drift.error > shape.error ? drift : shape;
    return {relief.error + under.error, relief.error >= under.error ? relief.worst : under.worst};
}

TriangleError ReliefError::estimate(const SubTriangle& subTriangle, float /*enough*/) const
{
    // Early triangles each cover much of the image, and are replaced again and again.
    const double glances = m_scanner.countSamples(subTriangle) / samplesAtAGlance;
    const bool isWorthAGlance = glances >= (m_scanner.isSlowToScan(subTriangle) ? 0.25 : 4);
    TriangleError relief =
        isWorthAGlance ? ofRelief(subTriangle, std::max(1, int(std::sqrt(glances)))) : TriangleError();
    if (relief.error <= m_surelyTooLarge)
        relief = ofRelief(subTriangle);
    return hasShapeError(subTriangle.face) ? sum(subTriangle, relief, m_shape.estimate(subTriangle, HUGE_VALF))
                                           : relief;
}

TriangleError ReliefError::measure(const SubTriangle& subTriangle) const
{
    return hasShapeError(subTriangle.face) ? sum(subTriangle, ofRelief(subTriangle), m_shape.measure(subTriangle))
                                           : ofRelief(subTriangle);
}

double ReliefError::mostPartsOf(const SubTriangle& subTriangle) const
{
    const double ofTexels = std::max(3.0, 2 * m_scanner.countSamples(subTriangle));
    return hasShapeError(subTriangle.face) &&
                   m_shape.estimate(subTriangle, HUGE_VALF).error > ofRelief(subTriangle).error
               ? HUGE_VAL
               : ofTexels;
}

} // namespace tessera::inline subdivision
