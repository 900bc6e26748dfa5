#pragma once

#include "simplify/input_surface.h"

namespace tessera::inline simplifying {

/// The weighted sum of squared distances from some planes (Garland and Heckbert, "Surface Simplification Using Quadric
/// Error Metrics", 1997).
class Quadric {
public:
    Quadric() = default;
    Quadric(const glm::dvec3& point, const glm::dvec3& normal, double weight);

    Quadric& operator+=(const Quadric& other)
    {
        m_diagonal += other.m_diagonal;
        m_mixed += other.m_mixed;
        m_linear += other.m_linear;
        m_constant += other.m_constant;
        m_weight += other.m_weight;
        return *this;
    }
    friend Quadric operator+(Quadric a, const Quadric& b) { return a += b; }

    /// The root mean square.
    [[nodiscard]] float distanceOf(const glm::dvec3& point) const
    {
        return rootMeanOf(glm::dot(times(point) + 2.0 * m_linear, point) + m_constant);
    }
    /// The least of that between two points.
    [[nodiscard]] float leastBetween(const glm::dvec3& start, const glm::dvec3& end) const
    {
        const glm::dvec3 along = end - start;
        const glm::dvec3 gradient = times(start) + m_linear;
        const double slope = glm::dot(gradient, along);
        const double curvature = glm::dot(times(along), along);
        const double share = std::clamp(-slope / std::max(curvature, 1e-300), 0.0, 1.0);
        return rootMeanOf(glm::dot(gradient + m_linear, start) + m_constant + share * (2 * slope + share * curvature));
    }
    /// Where it is least of all. Along a direction in which it hardly changes, it stays at `near`.
    [[nodiscard]] glm::vec3 minimum(const glm::dvec3& near) const;

private:
    [[nodiscard]] glm::dvec3 times(const glm::dvec3& vector) const
    {
        return {m_diagonal.x * vector.x + m_mixed.z * vector.y + m_mixed.y * vector.z,
                m_mixed.z * vector.x + m_diagonal.y * vector.y + m_mixed.x * vector.z,
                m_mixed.y * vector.x + m_mixed.x * vector.y + m_diagonal.z * vector.z};
    }
    [[nodiscard]] float rootMeanOf(double sum) const { return sum > 0 ? std::sqrt(float(sum / m_weight)) : 0; }

    glm::dvec3 m_diagonal{0};
    /// yz, zx and xy.
    glm::dvec3 m_mixed{0};
    glm::dvec3 m_linear{0};
    double m_constant = 0;
    double m_weight = 0;
};

/// For each vertex: the planes of its faces, and planes that stand on its borders and seams.
Buffer<Quadric> findQuadrics(const InputSurface& input);

} // namespace tessera::inline simplifying
