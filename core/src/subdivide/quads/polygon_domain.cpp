#include "subdivide/quads/polygon_domain.h"

#include "mesh/faces.h"

#include <algorithm>
#include <numbers>

namespace tessera::inline subdivision {

glm::dvec2 cornerOfDomain(std::size_t corner, std::size_t count)
{
    static const std::array<glm::dvec2, 4> ofQuad = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
    static const std::array<glm::dvec2, 3> ofTriangle = {
        {{1, 0}, {-0.5, std::numbers::sqrt3 / 2}, {-0.5, -std::numbers::sqrt3 / 2}}};
    if (count <= 4)
        return count == 4 ? ofQuad[corner % 4] : ofTriangle[corner % 3];

    const double angle = 2 * std::numbers::pi * double(corner) / double(count);
    return {std::cos(angle), std::sin(angle)};
}

static QuadPoint findInDomain(const glm::dvec2& point, std::size_t count)
{
    if (count == 4) {
        const std::size_t corner =
            std::abs(point.x) >= std::abs(point.y) ? (point.x >= 0 ? 0 : 2) : (point.y >= 0 ? 1 : 3);
        const glm::dvec2 turned = (corner % 2 == 0 ? point : glm::dvec2(point.y, -point.x)) * (corner < 2 ? 1.0 : -1.0);
        return {corner, glm::clamp(1 - turned.x + glm::dvec2(turned.y, -turned.y), 0.0, 1.0)};
    }
    const auto corner =
        std::size_t(std::lround((std::atan2(point.y, point.x) / (2 * std::numbers::pi) + 1) * double(count))) % count;
    const glm::dvec2 axis = cornerOfDomain(corner, count);
    // Turned so that the corner is at (1, 0), the quad is a kite. With u = 1 − s and v = 1 − t, a point of it is
    // x = uv + middle.x (u + v − 2uv) and y = middle.y (v − u), which gives a quadratic in u.
    const glm::dvec2 middle = (cornerOfDomain(1, count) + glm::dvec2(1, 0)) / 2.0;
    const double apart = (axis.x * point.y - axis.y * point.x) / middle.y;
    const double a = 1 - 2 * middle.x;
    const double b = a * apart + 2 * middle.x;
    const double c = middle.x * apart - glm::dot(axis, point);
    const double u = -2 * c / (b + std::sqrt(std::max(b * b - 4 * a * c, 0.0)));
    return {corner, glm::clamp(1.0 - glm::dvec2(u, u + apart), 0.0, 1.0)};
}

std::vector<TriangleInDomain> layOnDomains(const Mesh& mesh, const Polygons& outlines)
{
    std::vector<TriangleInDomain> laid;
    laid.reserve(mesh.triangles.size());
    std::vector<std::pair<std::uint32_t, std::uint32_t>> cornerOfVertex;
    for (std::uint32_t polygon = 0; polygon < outlines.size(); ++polygon) {
        cornerOfVertex.clear();
        for (const std::uint32_t vertex : outlines[polygon])
            cornerOfVertex.emplace_back(vertex, std::uint32_t(cornerOfVertex.size()));
        std::ranges::sort(cornerOfVertex);
        for (std::size_t count = cornerOfVertex.size() - 2; count > 0; --count) {
            TriangleInDomain triangle{.polygon = polygon, .count = std::uint32_t(cornerOfVertex.size())};
            for (int k = 0; k < 3; ++k) {
                triangle.corners[k] =
                    std::ranges::lower_bound(cornerOfVertex, std::pair(mesh.triangles[laid.size()][k], 0U))->second;
            }
            laid.push_back(triangle);
        }
    }
    return laid;
}

QuadPoint findInPolygon(const TriangleInDomain& laid, const glm::dvec3& weights)
{
    for (int edge = 0; edge < 3; ++edge) {
        const int next = (edge + 1) % 3;
        if (weights[edge] == 1 && weights[next] == 0)
            return {laid.corners[edge], {0, 0}};
        if (weights[(edge + 2) % 3] == 0 && (laid.corners[edge] + 1) % laid.count == laid.corners[next])
            return weights[next] <= 0.5 ? QuadPoint{laid.corners[edge], {2 * weights[next], 0}}
                                        : QuadPoint{laid.corners[next], {0, 2 * weights[edge]}};
    }
    return findInDomain(laid.places() * weights, laid.count);
}

PolygonDomains::PolygonDomains(const Mesh& mesh) : outlines(outlinesOf(mesh)), m_laid(layOnDomains(mesh, outlines)) {}

PolygonWeights PolygonDomains::weightsAt(std::size_t triangle, const glm::dvec3& weights) const
{
    const std::size_t count = outlineOf(triangle).size();
    const auto [corner, at] = findInPolygon(m_laid[triangle], weights);
    const double ofNext = at.x * (1 - at.y) / 2;
    const double ofPrevious = at.y * (1 - at.x) / 2;
    return {{corner, (corner + 1) % count, (corner + count - 1) % count},
            {(1 - at.x) * (1 - at.y) + ofNext + ofPrevious, ofNext, ofPrevious},
            at.x * at.y};
}

} // namespace tessera::inline subdivision
