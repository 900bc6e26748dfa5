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

glm::vec3 Quadric::minimum(const glm::dvec3& near) const
{
    constexpr double damping = 1e-3;
    if (!(m_weight > 0))
        return near;
    const glm::dvec3 diagonal = m_diagonal + damping * m_weight;
    const glm::dmat3 damped(diagonal.x, m_mixed.z, m_mixed.y, m_mixed.z, diagonal.y, m_mixed.x, m_mixed.y, m_mixed.x,
                            diagonal.z);
    return near - glm::inverse(damped) * (times(near) + m_linear);
}

Buffer<Quadric> findQuadrics(const InputSurface& input)
{
    constexpr double weightOfBorder = 4;
    const EditableMesh& mesh = input.mesh;
    Buffer<Quadric> quadrics(mesh.vertices.size());
    const auto areaOf = [](const glm::dmat3& corners) {
        return glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    };
    for (const EditFace& face : mesh.faces) {
        const glm::dmat3 corners = mesh.cornersOf(face);
        const glm::dvec3 area = areaOf(corners);
        // By length, and not by area, so that small details count for more.
        const Quadric plane(corners[0], unitOrZero(area), std::sqrt(glm::length(area)));
        for (int k = 0; k < 3; ++k)
            quadrics[face.vertices[k]] += plane;
    }
    for (const Index halfEdge : input.outlines) {
        const EditFace& face = mesh.faces[halfEdge / 3];
        const glm::dmat3 corners = mesh.cornersOf(face);
        const auto start = int(halfEdge % 3);
        const int end = (start + 1) % 3;
        const glm::dvec3 along = corners[end] - corners[start];
        const Quadric upright(corners[start], unitOrZero(glm::cross(along, areaOf(corners))),
                              weightOfBorder * glm::length(along));
        quadrics[face.vertices[start]] += upright;
        quadrics[face.vertices[end]] += upright;
    }
    return quadrics;
}

} // namespace tessera::inline simplifying
