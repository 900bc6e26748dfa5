#pragma once

#include "simplify/editable_mesh.h"

namespace tessera::inline simplifying {

/// The weighted sum of squared distances from some planes (Garland and Heckbert, "Surface Simplification Using Quadric
/// Error Metrics", 1997).
class Quadric {
public:
    Quadric() = default;
    Quadric(const glm::dvec3& point, const glm::dvec3& normal, double weight);

    Quadric& operator+=(const Quadric& other);
    friend Quadric operator+(Quadric a, const Quadric& b) { return a += b; }

    /// The root mean square.
    [[nodiscard]] float distanceOf(const glm::dvec3& point) const;
    /// Where that is least. Along a direction in which it hardly changes, it stays at `near`.
    [[nodiscard]] glm::vec3 minimum(const glm::dvec3& near) const;

private:
    [[nodiscard]] glm::dmat3 matrix() const;

    glm::dvec3 m_diagonal{0};
    /// yz, zx and xy.
    glm::dvec3 m_mixed{0};
    glm::dvec3 m_linear{0};
    double m_constant = 0;
    double m_weight = 0;
};

/// For each vertex: the planes of its faces, and planes that stand on its borders and seams.
std::vector<Quadric> findQuadrics(const EditableMesh& mesh);

} // namespace tessera::inline simplifying
