#include "simplify/quadrics.h"

#include "mesh/normals.h"

namespace tessera::inline simplifying {

Quadric::Quadric(const glm::dvec3& point, const glm::dvec3& normal, double weight)
    : m_diagonal(normal * normal * weight),
      m_mixed(glm::dvec3(normal.y * normal.z, normal.z * normal.x, normal.x * normal.y) * weight),
      m_linear(normal * (-glm::dot(normal, point) * weight)),
      m_constant(glm::dot(normal, point) * glm::dot(normal, point) * weight), m_weight(weight)
{
}

Quadric& Quadric::operator+=(const Quadric& other)
{
    m_diagonal += other.m_diagonal;
    m_mixed += other.m_mixed;
    m_linear += other.m_linear;
    m_constant += other.m_constant;
    m_weight += other.m_weight;
    return *this;
}

glm::dmat3 Quadric::matrix() const
{
    return {m_diagonal.x, m_mixed.z, m_mixed.y, m_mixed.z, m_diagonal.y, m_mixed.x, m_mixed.y, m_mixed.x, m_diagonal.z};
}

float Quadric::distanceOf(const glm::dvec3& point) const
{
    const double sum = glm::dot(matrix() * point + 2.0 * m_linear, point) + m_constant;
    return sum > 0 ? float(std::sqrt(sum / m_weight)) : 0;
}

glm::vec3 Quadric::minimum(const glm::dvec3& near) const
{
    constexpr double damping = 1e-3;
    if (!(m_weight > 0))
        return near;
    const glm::dmat3 mean = matrix() / m_weight;
    return near - glm::inverse(mean + glm::dmat3(damping)) * (mean * near + m_linear / m_weight);
}

std::vector<Quadric> findQuadrics(const EditableMesh& mesh)
{
    constexpr double weightOfBorder = 4;
    std::vector<Quadric> quadrics(mesh.vertices.size());
    Buffer<glm::uvec3> triangles(mesh.faces.size());
    std::ranges::transform(mesh.faces, triangles.begin(), &EditFace::vertices);
    const auto areaOf = [&](std::size_t face) {
        const glm::dmat3 corners = mesh.cornersOf(mesh.faces[face]);
        return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    };
    for (std::size_t face = 0; face < triangles.size(); ++face) {
        const glm::dvec3 area = areaOf(face);
        const Quadric plane(mesh.vertices[triangles[face].x].position, unitOrZero(area), glm::length(area));
        for (int k = 0; k < 3; ++k)
            quadrics[triangles[face][k]] += plane;
    }
    const auto wedgeAt = [&](std::size_t corner) { return mesh.faces[corner / 3].wedges[int(corner % 3)]; };
    for (const EdgeUse& use : findEdgeUses(triangles, findEdges(triangles))) {
        const auto [one, other] = use.halfEdges;
        if (use.isInner(triangles) && mesh.faces[one / 3].member == mesh.faces[other / 3].member &&
            wedgeAt(one) == wedgeAt(nextHalfEdge(other)) && wedgeAt(other) == wedgeAt(nextHalfEdge(one)))
            continue;
        const auto [start, end] = endsOf(triangles, one);
        const glm::dvec3 along = mesh.vertices[end].position - mesh.vertices[start].position;
        const Quadric upright(mesh.vertices[start].position, unitOrZero(glm::cross(along, areaOf(one / 3))),
                              weightOfBorder * glm::dot(along, along));
        quadrics[start] += upright;
        quadrics[end] += upright;
    }
    return quadrics;
}

} // namespace tessera::inline simplifying
