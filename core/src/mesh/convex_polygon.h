#pragma once

#include <glm/glm.hpp>

#include <array>
#include <span>

namespace tessera::inline meshes {

inline glm::dvec4 planeThrough(const glm::dvec3& point, const glm::dvec3& normal)
{
    return {normal, -glm::dot(normal, point)};
}

inline double heightAbove(const glm::dvec4& plane, const glm::dvec3& point)
{
    return glm::dot(glm::dvec3(plane), point) + plane.w;
}

/// What is left of a triangle that has been cut by planes.
class ConvexPolygon {
public:
    ConvexPolygon() = default;
    explicit ConvexPolygon(const glm::dmat3& triangle) : m_corners{triangle[0], triangle[1], triangle[2]}, m_size(3) {}

    [[nodiscard]] std::span<const glm::dvec3> corners() const { return std::span(m_corners).first(m_size); }
    /// Whether another cut may give it more corners than it can hold.
    [[nodiscard]] bool isFull() const { return m_size == m_corners.size(); }

    [[nodiscard]] glm::dvec3 middle() const
    {
        glm::dvec3 sum(0);
        for (const glm::dvec3& corner : corners())
            sum += corner;
        return sum / double(m_size);
    }

    /// The part above the plane.
    [[nodiscard]] ConvexPolygon clipped(const glm::dvec4& plane) const
    {
        ConvexPolygon part;
        for (std::size_t k = 0; k < m_size; ++k) {
            const glm::dvec3& from = m_corners[k];
            const glm::dvec3& to = m_corners[k + 1 == m_size ? 0 : k + 1];
            const double before = heightAbove(plane, from);
            const double after = heightAbove(plane, to);
            if (before >= 0)
                part.add(from);
            if ((before < 0 && after > 0) || (before > 0 && after < 0))
                part.add(glm::mix(from, to, before / (before - after)));
        }
        return part;
    }

    /// On either side of a diagonal.
    [[nodiscard]] std::array<ConvexPolygon, 2> halves() const
    {
        std::array<ConvexPolygon, 2> parts;
        for (std::size_t k = 0; k <= m_size; ++k) {
            if (k <= m_size / 2)
                parts[0].add(m_corners[k]);
            if (k >= m_size / 2)
                parts[1].add(m_corners[k % m_size]);
        }
        return parts;
    }

private:
    void add(const glm::dvec3& corner)
    {
        if (!isFull())
            m_corners[m_size++] = corner;
    }

    std::array<glm::dvec3, 8> m_corners;
    std::size_t m_size = 0;
};

} // namespace tessera::inline meshes
