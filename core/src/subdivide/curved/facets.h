#pragma once

#include "mesh/weld.h"

#include <glm/glm.hpp>

namespace tessera::inline subdivision {

/// A surface's connected sets of triangles that lie in one plane, and how those meet.
class Facets {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// All the edges between a facet and one other, or a single edge that has no other side.
    struct Border {
        std::uint32_t other;
        /// The longest of its half-edges.
        std::uint32_t halfEdge;
        float length;
        /// In radians, and above 0 where the surface is convex.
        float fold;
        /// How far the facet reaches from it.
        float width;
    };

    /// With Skip, nothing about borders may be asked.
    enum class Borders { Find, Skip };
    /// The surface must outlive it.
    Facets(const WeldedSurface& welded, const JobControl& job, Borders wanted = Borders::Find);

    [[nodiscard]] std::size_t size() const { return normals.size(); }
    /// Whether it has several triangles, and so is flat by design.
    [[nodiscard]] bool isPolygon(std::size_t facet) const { return triangleCounts[facet] > 1; }
    [[nodiscard]] std::span<const Border> bordersOf(std::size_t facet) const
    {
        return std::span(borders).subspan(m_firstBorder[facet], m_firstBorder[facet + 1] - m_firstBorder[facet]);
    }
    [[nodiscard]] std::uint32_t facetOf(const Border& border) const { return ofTriangles[border.halfEdge / 3]; }
    [[nodiscard]] std::size_t indexOf(const Border& border) const { return std::size_t(&border - borders.data()); }
    /// The same border from its other side, which it must have.
    [[nodiscard]] const Border& opposite(const Border& border) const
    {
        return borders[ofHalfEdges[twinOf(border.halfEdge)]];
    }
    /// `none` unless the edge joins just two triangles that are wound alike.
    [[nodiscard]] std::uint32_t twinOf(std::uint32_t halfEdge) const;
    /// A unit vector along the border.
    [[nodiscard]] glm::dvec3 directionOf(const Border& border) const;
    /// In the facet's plane, out across the border.
    [[nodiscard]] glm::dvec3 outwardOf(const Border& border) const;
    [[nodiscard]] glm::dvec3 startOf(std::size_t halfEdge) const
    {
        return surface.positions[meshes::startOf(surface.triangles, halfEdge)];
    }

    const WeldedSurface& surface;
    /// For each facet. A normal is 0 where there is no area.
    Buffer<glm::vec3> normals;
    Buffer<std::uint32_t> triangleCounts;
    /// Whether any facet has a hole or a notch.
    bool hasConcaveOutlines = false;
    /// The facet of each triangle.
    Buffer<std::uint32_t> ofTriangles;
    Buffer<Border> borders;
    /// The border of each half-edge, or `none` inside a facet.
    Buffer<std::uint32_t> ofHalfEdges;

private:
    void grow(std::uint32_t seed, double noise, std::vector<std::uint32_t>& members);
    void addBorders(std::span<const std::uint32_t> members);

    Buffer<std::uint32_t> m_firstBorder{0};
};

} // namespace tessera::inline subdivision
