#pragma once

#include "mesh/triangle_tree.h"
#include "subdivide/relief/rest_surface.h"

namespace tessera::inline subdivision {

/// A point of a flat face, which stands for an area around it.
struct FaceSample {
    std::uint32_t face;
    glm::dvec3 weights;
    double area;
};

/// The flat faces of a RestSurface, in groups, and a tree of those and of the model's untouched parts.
class SmoothRegions {
public:
    /// The surface must outlive it.
    SmoothRegions(const RestSurface& rest, const JobControl& job);
    SmoothRegions(const SmoothRegions&) = delete;
    SmoothRegions& operator=(const SmoothRegions&) = delete;

    /// Faces that no hard edge parts have the same. It is below the number of faces, as are the next two.
    [[nodiscard]] std::uint32_t regionOf(std::size_t face) const { return m_regions[face]; }
    /// Of those that lie in one plane too.
    [[nodiscard]] std::uint32_t facetOf(std::size_t face) const { return m_facets[face]; }
    /// Of the tree's triangles that are connected. The first of those are the faces.
    [[nodiscard]] std::uint32_t pieceOf(std::size_t triangle) const { return m_pieces[triangle]; }

    [[nodiscard]] const TriangleTree& tree() const { return *m_tree; }
    /// Of one of the tree's triangles. It points out of a solid.
    [[nodiscard]] glm::dvec3 flatNormalOf(std::size_t triangle) const;
    [[nodiscard]] glm::dvec3 positionOf(std::size_t face, const glm::dvec3& weights) const
    {
        return glm::dmat3(surface[face].corners) * weights;
    }
    /// For a place in the model's world. Nothing if an untouched part is nearer than any face.
    [[nodiscard]] std::optional<FaceSample> nearestTo(const glm::dvec3& place) const;

    /// Whether the whole model is closed, and not inside out.
    [[nodiscard]] bool isSolid() const { return m_isSolid; }
    [[nodiscard]] double area() const { return m_area; }

    /// At least one on each face that has an area and a flag, about `spacing` apart.
    [[nodiscard]] std::vector<FaceSample> samplesOn(const std::vector<bool>& faces, double spacing) const;

    const RestSurface& surface;

private:
    void addTriangle(const glm::mat3& corners);
    void groupFaces();
    void findPieces();

    Buffer<glm::vec3> m_positions;
    Buffer<glm::uvec3> m_triangles;
    std::optional<TriangleTree> m_tree;
    Buffer<std::uint32_t> m_regions;
    Buffer<std::uint32_t> m_facets;
    Buffer<std::uint32_t> m_pieces;
    bool m_isSolid = false;
    double m_area = 0;
};

} // namespace tessera::inline subdivision
