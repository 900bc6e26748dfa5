#pragma once

#include "mesh/weld.h"
#include "model/mesh_groups.h"
#include "subdivide/vertex_interpolator.h"

#include <tessera/subdivide.h>

#include <glm/glm.hpp>

namespace tessera::inline subdivision {

/// A cubic Bézier triangle, as the flat one plus how far each control point lies off it.
struct PnTriangle {
    std::array<glm::dvec3, 3> corners{};
    /// For each edge: the control points near its start and near its end.
    std::array<std::array<glm::dvec3, 2>, 3> edges{};
    glm::dvec3 middle{0};

    [[nodiscard]] glm::dvec3 flatAt(const glm::dvec3& w) const
    {
        return corners[0] * w.x + corners[1] * w.y + corners[2] * w.z;
    }

    /// From the flat triangle. On an edge, the other terms are exactly 0 and this one is symmetric, so neighbours get
    /// the same bits.
    [[nodiscard]] glm::dvec3 offsetAt(const glm::dvec3& w) const
    {
        const auto bulge = [&](int edge, double start, double end) {
            return (edges[edge][0] * start + edges[edge][1] * end) * (3 * (start * end));
        };
        return bulge(0, w.x, w.y) + bulge(1, w.y, w.z) + bulge(2, w.z, w.x) + middle * (6 * w.x * w.y * w.z);
    }
    [[nodiscard]] glm::vec3 at(const glm::dvec3& w) const { return flatAt(w) + offsetAt(w); }

    /// The derivatives of the offset, towards the second and the third corner.
    [[nodiscard]] glm::dmat2x3 slopesOfOffsetAt(const glm::dvec3& w) const;

    [[nodiscard]] bool isFlat() const { return edges == decltype(edges){}; }
    /// With the offsets of each edge multiplied by its factor.
    [[nodiscard]] PnTriangle scaled(const glm::dvec3& factors) const;
    /// With the offsets transformed. The corners stay.
    [[nodiscard]] PnTriangle transformed(const glm::dmat3& matrix) const;
    /// Places the middle control point to suit those of the edges.
    void setMiddle();
};

PnTriangle flatTriangle(const Mesh& mesh, std::size_t face);

/// PN triangles over several meshes. Plain ones tear wherever normals differ across an edge, so here each edge has one
/// curve, which at a hard edge follows the crease.
class CurvedSurface {
public:
    CurvedSurface(const MeshGroup& group, const SubdivideOptions& options, const JobControl& job = {.threads = 1});

    [[nodiscard]] const WeldedSurface& surface() const { return m_surface; }

    [[nodiscard]] PnTriangle pnTriangle(std::size_t mesh, std::size_t face) const;

    /// Moves the vertices of a run onto the curved surface, and then does bendDirections().
    void bend(std::size_t mesh, const VertexRun& run, Mesh& fine) const;

    /// Turns the blended normals and tangents of a run to suit the curved surface.
    void bendDirections(std::size_t mesh, const VertexRun& run, Mesh& fine) const;

private:
    MeshList m_meshes;
    WeldedSurface m_surface;
    double m_strength;
    /// For each edge: of the control point near its lower end, and then of the other.
    Buffer<glm::vec3> m_offsets;
};

} // namespace tessera::inline subdivision
