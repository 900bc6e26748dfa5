#include "occlusion/sample_points.h"

#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <algorithm>

namespace tessera {
namespace {

/// Along a Z-order curve, for a point within ±1.
std::uint64_t curveKey(const glm::vec3& point, int bits)
{
    const glm::uvec3 cell = glm::clamp(point * 0.5F + 0.5F, 0.0F, 0.999F) * float(1 << bits);
    std::uint64_t key = 0;
    for (int bit = bits - 1; bit >= 0; --bit)
        key = key << 3 | (cell.x >> bit & 1) << 2 | (cell.y >> bit & 1) << 1 | (cell.z >> bit & 1);
    return key;
}

/// On the side that the vertices' normals are on; 0 for a sliver whose plane is only rounding.
glm::vec3 planeOf(const TriangleSoup& soup, const glm::uvec3& triangle)
{
    const glm::dvec3 area = areaNormal(soup.positions, triangle);
    const auto& at = soup.positions;
    const float size = glm::distance(at[triangle.x], at[triangle.y]) + glm::distance(at[triangle.x], at[triangle.z]);
    if (glm::length(area) <= size * soup.noise)
        return glm::vec3(0);
    const glm::vec3 plane = glm::normalize(area);
    return glm::dot(plane, soup.normals[triangle.x] + soup.normals[triangle.y] + soup.normals[triangle.z]) < 0 ? -plane
                                                                                                               : plane;
}

} // namespace

SamplePoints::SamplePoints(const TriangleSoup& soup)
    : ofVertices(groupEqual(
          soup.positions.size(),
          [&](std::size_t vertex) { return hashOf(soup.positions[vertex]) + hashOf(soup.normals[vertex]); },
          [&](std::size_t a, std::size_t b) {
              return soup.positions[a] == soup.positions[b] && soup.normals[a] == soup.normals[b];
          }))
{
    const std::size_t count = ofVertices.first.size();
    m_firstPlane = Buffer<std::uint32_t>(count + 1, 0);
    for (std::size_t side = 0; side < 3 * soup.triangles.size(); ++side)
        ++m_firstPlane[ofVertices.groupOf[startOf(soup.triangles, side)] + 1];
    for (std::size_t point = 0; point < count; ++point)
        m_firstPlane[point + 1] += m_firstPlane[point];
    m_planes.resize(3 * soup.triangles.size());
    m_planeCount = Buffer<std::uint32_t>(count, 0);

    Buffer<glm::vec3> outward(count, glm::vec3(0));
    Buffer<glm::vec3> inward(count, glm::vec3(0));
    for (const glm::uvec3& triangle : soup.triangles) {
        const glm::vec3 plane = planeOf(soup, triangle);
        for (int k = 0; k < 3 && plane != glm::vec3(0); ++k) {
            const std::uint32_t point = ofVertices.groupOf[triangle[k]];
            const glm::vec3 along = glm::normalize(soup.positions[triangle[(k + 1) % 3]] - soup.positions[triangle[k]]);
            const glm::vec3 back = glm::normalize(soup.positions[triangle[(k + 2) % 3]] - soup.positions[triangle[k]]);
            const float angle = std::acos(std::clamp(glm::dot(along, back), -1.0F, 1.0F));
            addPlane(point, plane);
            outward[point] += plane * angle;
            inward[point] += unitOr(along + back, glm::vec3(0)) * angle;
        }
    }

    // The step towards the point's own triangles takes it out of the plane of a wall that meets them there.
    const float lift = std::max(2e-5F, 4 * soup.noise);
    std::vector<std::pair<std::uint64_t, std::uint32_t>> keys;
    for (std::uint32_t point = 0; point < count; ++point) {
        const std::uint32_t vertex = ofVertices.first[point];
        const glm::vec3 any = planesAt(point).empty() ? unitOr(soup.normals[vertex], {0, 1, 0}) : planesAt(point)[0];
        const glm::vec3 away = glm::length(outward[point]) > 1e-3F ? glm::normalize(outward[point]) : any;
        origins.push_back(soup.positions[vertex] +
                          (away + inward[point] / std::max(2 * glm::length(inward[point]), 1.0F)) * lift);
        normals.push_back(unitOr(soup.normals[vertex], away));
        keys.emplace_back(curveKey(normals[point] * 0.9F + 0.1F, 2) << 48 | curveKey(origins[point], 16), point);
    }
    std::ranges::sort(keys);
    for (const auto& [key, point] : keys)
        order.push_back(point);
}

void SamplePoints::addPlane(std::uint32_t point, const glm::vec3& normal)
{
    const std::span<const glm::vec3> known = planesAt(point);
    const auto isSame = [&](const glm::vec3& plane) { return glm::dot(plane, normal) > 0.99999F; };
    if (std::ranges::none_of(known.last(std::min<std::size_t>(known.size(), 8)), isSame))
        m_planes[m_firstPlane[point] + m_planeCount[point]++] = normal;
}

} // namespace tessera
