#include "scene/mesh/sample/loft.h"

#include "base/attribute_view.h"

#include <algorithm>
#include <numbers>

namespace tessera::ui {
namespace {

constexpr float halfTurn = std::numbers::pi_v<float>;

/// A ring and a side.
using Knot = glm::ivec2;

glm::vec3 spineAt(const Loft& loft, int ring)
{
    const glm::vec3 step =
        loft.rings[std::min(ring + 1, int(loft.rings.size()) - 1)].centre - loft.rings[std::max(ring - 1, 0)].centre;
    const glm::vec3 whole = loft.rings.back().centre - loft.rings.front().centre;
    // A flat or hollow end does not say where the loft is going.
    return glm::normalize(glm::dot(step, whole) > 0 ? step : whole);
}

glm::vec3 pointAt(const Loft& loft, const Knot& knot)
{
    const glm::vec3 spine = spineAt(loft, knot.x);
    const glm::vec3 side = glm::normalize(glm::cross(spine, loft.front));
    const float angle =
        2 * halfTurn * (float((knot.y + loft.sides) % loft.sides) + (loft.isHard ? 0.5F : 0)) / float(loft.sides);
    const Loft::Ring& ring = loft.rings[knot.x];
    return ring.centre - std::sin(angle) * ring.radii.x * side -
           std::cos(angle) * ring.radii.y * glm::cross(side, spine);
}

bool isPole(const Loft& loft, const Knot& knot)
{
    return knot.x == 0 || knot.x + 1 == int(loft.rings.size());
}

glm::vec3 tangentAt(const Loft& loft, const Knot& knot, const Knot& step)
{
    const glm::vec3 in = pointAt(loft, knot) - pointAt(loft, knot - step);
    const glm::vec3 out = pointAt(loft, knot + step) - pointAt(loft, knot);
    return glm::normalize(in) + glm::normalize(out);
}

glm::vec3 normalAt(const Loft& loft, const Knot& knot)
{
    if (isPole(loft, knot))
        return spineAt(loft, knot.x) * (knot.x == 0 ? -1.0F : 1.0F);
    return glm::normalize(glm::cross(tangentAt(loft, knot, {0, 1}), tangentAt(loft, knot, {1, 0})));
}

class LoftMesher {
public:
    explicit LoftMesher(const Loft& loft) : m_loft(loft) {}

    void addFace(const Knot& first)
    {
        const std::array corners = {first, first + Knot(0, 1), first + Knot(1, 1), first + Knot(1, 0)};
        const glm::vec3 flat = glm::normalize(glm::cross(pointAt(m_loft, corners[2]) - pointAt(m_loft, corners[0]),
                                                         pointAt(m_loft, corners[3]) - pointAt(m_loft, corners[1])));
        // The diagonals of the two halves mirror each other.
        const int start = 2 * first.y < m_loft.sides ? 0 : 1;
        for (const int half : {start, start + 2}) {
            const std::array triangle = {corners[half], corners[(half + 1) % 4], corners[(half + 2) % 4]};
            if (std::ranges::count_if(triangle, [&](const Knot& knot) { return isPole(m_loft, knot); }) < 2)
                m_mesh.triangles.push_back(
                    glm::uvec3{vertexAt(triangle[0], flat), vertexAt(triangle[1], flat), vertexAt(triangle[2], flat)});
        }
    }

    Mesh finish()
    {
        const auto normals = addAttribute<glm::vec3>(m_mesh, attribute::normal);
        std::ranges::transform(m_vertices, normals.begin(), &Vertex::second);
        const auto uvs = addAttribute<glm::vec2>(m_mesh, attribute::texCoord);
        for (std::size_t vertex = 0; vertex < uvs.size(); ++vertex)
            uvs[vertex] = glm::vec2(m_vertices[vertex].first.y, m_vertices[vertex].first.x) /
                          glm::vec2(m_loft.sides, m_loft.rings.size() - 1);
        return std::move(m_mesh);
    }

private:
    /// With its normal.
    using Vertex = std::pair<Knot, glm::vec3>;

    std::uint32_t vertexAt(const Knot& knot, const glm::vec3& ofFace)
    {
        const Vertex vertex(knot, m_loft.isHard ? ofFace : normalAt(m_loft, knot));
        const auto number = std::uint32_t(std::ranges::find(m_vertices, vertex) - m_vertices.begin());
        if (number == m_vertices.size()) {
            m_vertices.push_back(vertex);
            m_mesh.positions.push_back(pointAt(m_loft, knot));
        }
        return number;
    }

    const Loft& m_loft;
    std::vector<Vertex> m_vertices;
    Mesh m_mesh;
};

} // namespace

Mesh makeMesh(const Loft& loft)
{
    LoftMesher mesher(loft);
    for (int ring = 0; ring + 1 < int(loft.rings.size()); ++ring) {
        for (int side = 0; side < loft.sides; ++side)
            mesher.addFace({ring, side});
    }
    return mesher.finish();
}

Loft ellipsoid(const glm::vec3& centre, const glm::vec3& radii, int sides, int bands)
{
    Loft loft{.sides = sides};
    for (int ring = 0; ring <= bands; ++ring) {
        const float angle = halfTurn * float(ring) / float(bands);
        loft.rings.push_back({centre - glm::vec3(0, radii.y * std::cos(angle), 0),
                              glm::vec2(radii.x, radii.z) * (ring < bands ? std::sin(angle) : 0)});
    }
    return loft;
}

} // namespace tessera::ui
