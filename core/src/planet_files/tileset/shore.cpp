#include "planet_files/tileset/shore.h"

#include "base/bilinear.h"
#include "mesh/normals.h"

#include <map>

namespace tessera::planet {
namespace {

/// Returns the number of a new vertex between two others.
std::uint32_t addBetween(Mesh& mesh, std::uint32_t from, std::uint32_t to, float share)
{
    mesh.positions.push_back(glm::mix(mesh.positions[from], mesh.positions[to], share));
    for (Attribute& attribute : mesh.attributes) {
        for (std::size_t k = 0; k < attribute.components; ++k)
            attribute.values.push_back(std::lerp(attribute.values[from * attribute.components + k],
                                                 attribute.values[to * attribute.components + k], share));
    }
    return std::uint32_t(mesh.positions.size() - 1);
}

} // namespace

Shore::Shore(std::span<const float> toCoast, int side, double texel)
    : m_steps(side), m_texel(texel), m_distances(std::size_t(side + 1) * (side + 1))
{
    // Further off it says little, since it comes from the slope.
    constexpr float furthest = 3;
    const auto fetch = [&](int x, int y) {
        return std::clamp(toCoast[std::size_t(std::min(y, side - 1)) * side + std::min(x, side - 1)], -furthest,
                          furthest);
    };
    // Its own points are among those of the heights, where vertices may go.
    for (int y = 0; y <= side; ++y) {
        for (int x = 0; x <= side; ++x)
            m_distances[std::size_t(y) * (side + 1) + x] =
                filterLinearly(glm::dvec2(x, side - y) * (side - 1.0) / double(side), fetch);
    }
    m_isOnTile = std::ranges::min(m_distances) < 0 && std::ranges::max(m_distances) >= 0;
}

float Shore::distanceAt(const glm::dvec2& inGrid) const
{
    return filterLinearly(inGrid, [&](int x, int y) { return distanceAt(x, y); });
}

TriangleError Shore::measure(const SubTriangle& subTriangle) const
{
    // Most large triangles are far out, which a few dozen points show.
    const auto [a, b, c] = cornersInGrid(subTriangle, m_steps);
    if (const int stride = int(std::sqrt(glm::determinant(glm::dmat2(b - a, c - a))) / 5); stride > 1) {
        if (const TriangleError rough = measureEvery(stride, subTriangle); rough.error > m_maxError)
            return rough;
    }
    return measureEvery(1, subTriangle);
}

TriangleError Shore::measureEvery(int stride, const SubTriangle& subTriangle) const
{
    const TriangleError ofHeights = m_heights->measureEvery(stride, subTriangle);
    if (!m_isOnTile)
        return ofHeights;
    const std::array<glm::dvec2, 3> corners = cornersInGrid(subTriangle, m_steps);
    const glm::dvec3 atCorners(distanceAt(corners[0]), distanceAt(corners[1]), distanceAt(corners[2]));
    const TriangleError ofShore =
        worstInGrid(corners, stride, ofHeights.error, [&](int x, int y, const glm::dvec3& weights) {
            const double distance = distanceAt(x, y);
            return (distance < 0) == (glm::dot(atCorners, weights) < 0) ? 0 : std::abs(distance) * m_texel;
        });
    return ofShore.error > ofHeights.error ? ofShore : ofHeights;
}

std::array<Mesh, 2> Shore::split(Mesh mesh, std::span<const glm::dvec2> points) const
{
    std::vector<float> distances(points.size());
    std::ranges::transform(points, distances.begin(),
                           [&](const glm::dvec2& point) { return distanceAt((point + 1.0) * (m_steps / 2.0)); });
    const auto partOf = [&](std::uint32_t vertex) { return std::size_t(distances[vertex] < 0); };
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> cuts;
    const auto cut = [&](std::uint32_t one, std::uint32_t other) {
        const auto [entry, isNew] = cuts.try_emplace(std::minmax(one, other));
        // Not quite at an end, which would leave a triangle without area.
        if (isNew)
            entry->second = addBetween(mesh, one, other,
                                       std::clamp(distances[one] / (distances[one] - distances[other]), 0.01F, 0.99F));
        return entry->second;
    };
    std::array<Buffer<glm::uvec3>, 2> parts;
    for (glm::uvec3 corners : mesh.triangles) {
        // The corner that is alone on its side comes first.
        while (partOf(corners.y) != partOf(corners.z))
            corners = {corners.y, corners.z, corners.x};
        if (partOf(corners.x) == partOf(corners.y)) {
            parts[partOf(corners.x)].push_back(corners);
            continue;
        }
        const std::uint32_t first = cut(corners.x, corners.y);
        const std::uint32_t second = cut(corners.x, corners.z);
        parts[partOf(corners.x)].push_back({corners.x, first, second});
        parts[partOf(corners.y)].push_back({first, corners.y, corners.z});
        parts[partOf(corners.y)].push_back({first, corners.z, second});
    }
    repairDirections(mesh);
    return {extractTriangles(mesh, parts[0]), extractTriangles(mesh, parts[1])};
}

} // namespace tessera::planet
