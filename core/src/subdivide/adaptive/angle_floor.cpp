#include "subdivide/adaptive/angle_floor.h"

#include <algorithm>
#include <cfloat>

namespace tessera::inline subdivision {
namespace {

double firstPercentileAngle(const BaseFaces& faces)
{
    Buffer<float> angles;
    for (std::size_t corner = 0; corner < 3 * faces.size(); ++corner) {
        const std::array<glm::vec3, 3> corners = faces.flatCorners(corner / 3);
        const glm::dvec3 along = corners[(corner + 1) % 3] - corners[corner % 3];
        const glm::dvec3 back = corners[(corner + 2) % 3] - corners[corner % 3];
        if (const double area = glm::length(glm::cross(along, back)); area > 0)
            angles.push_back(float(std::atan2(area, glm::dot(along, back))));
    }
    if (angles.empty())
        return 0;
    const auto percentile = angles.begin() + std::ptrdiff_t(angles.size() / 100);
    std::ranges::nth_element(angles, percentile);
    return *percentile;
}

} // namespace

AngleFloor::AngleFloor(const BaseFaces& faces, double share)
    : m_squaredSine(float(std::pow(std::sin(share * firstPercentileAngle(faces)), 2)))
{
    double size = DBL_MIN;
    for (std::size_t face = 0; face < faces.size(); ++face)
        size = std::max(size, glm::length(glm::dvec3(faces.flatCorners(face)[1])));
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const std::array<glm::vec3, 3> corners = faces.flatCorners(face);
        const glm::dvec3 first = glm::dvec3(corners[1]) / size;
        const glm::dvec3 second = glm::dvec3(corners[2]) / size;
        const double length = std::max(glm::length(first), DBL_MIN);
        m_toPlane.push_back(
            glm::dmat2(length, 0, glm::dot(first, second) / length, glm::length(glm::cross(first, second)) / length));
    }
}

std::array<glm::vec2, 3> AngleFloor::edgesOf(const SubTriangle& subTriangle) const
{
    const auto& [a, b, c] = subTriangle.corners;
    const glm::mat2& toPlane = m_toPlane[subTriangle.face];
    return {toPlane * (b - a), toPlane * (c - b), toPlane * (a - c)};
}

glm::vec3 AngleFloor::squaredLengthsOf(const SubTriangle& subTriangle) const
{
    const auto [a, b, c] = edgesOf(subTriangle);
    return {glm::dot(a, a), glm::dot(b, b), glm::dot(c, c)};
}

bool AngleFloor::isDelaunay(std::uint32_t face, const std::array<FacePoint, 4>& quad) const
{
    // The two angles that face the diagonal sum to more than half a turn if their cotangents sum to below 0.
    const auto cotangentAt = [&](int apex) {
        const glm::dmat2 edges(m_toPlane[face] * (quad[0] - quad[apex]), m_toPlane[face] * (quad[2] - quad[apex]));
        return glm::dot(edges[0], edges[1]) / std::abs(glm::determinant(edges));
    };
    return !(cotangentAt(1) + cotangentAt(3) < -1e-3);
}

float AngleFloor::widthOf(const SubTriangle& subTriangle) const
{
    // The smallest angle is between the two longest edges.
    const auto [a, b, c] = edgesOf(subTriangle);
    const glm::dvec3 lengths(glm::dot(a, a), glm::dot(b, b), glm::dot(c, c));
    const double area = double(a.x) * b.y - double(a.y) * b.x;
    const double least =
        m_squaredSine * std::max({lengths.x * lengths.y, lengths.y * lengths.z, lengths.z * lengths.x});
    return area * area >= least ? 1 : float(area * area / least);
}

} // namespace tessera::inline subdivision
