#pragma once

#include "mesh/grouping.h"

#include <glm/glm.hpp>

namespace tessera {

/// A whole scene as one mesh, about 1 across and around the origin.
struct TriangleSoup {
    Buffer<glm::vec3> positions;
    /// 0 where a mesh has none.
    Buffer<glm::vec3> normals;
    Buffer<glm::uvec3> triangles;
    /// How far positions may be off through rounding.
    float noise = 0;
};

/// The places that rays start from. Vertices of equal position and normal share one, so seams do not show.
struct SamplePoints {
    explicit SamplePoints(const TriangleSoup& soup);

    /// The planes of the triangles that meet at a point. A direction below them all points into the solid.
    [[nodiscard]] std::span<const glm::vec3> planesAt(std::size_t point) const
    {
        return std::span(m_planes).subspan(m_firstPlane[point], m_planeCount[point]);
    }

    Groups ofVertices;
    /// Just off the surface.
    Buffer<glm::vec3> origins;
    Buffer<glm::vec3> normals;
    /// The points, with those that are near each other and face alike adjacent.
    Buffer<std::uint32_t> order;

private:
    void addPlane(std::uint32_t point, const glm::vec3& normal);

    Buffer<glm::vec3> m_planes;
    Buffer<std::uint32_t> m_firstPlane;
    Buffer<std::uint32_t> m_planeCount;
};

} // namespace tessera
