#pragma once

#include "subdivide/borders.h"
#include "subdivide/quads/polygon_domain.h"
#include "subdivide/surfaces/surface.h"

namespace tessera::inline subdivision {

/// The coarse faces of all groups in one numbering, with their surfaces.
/// Half-edge 3f + k starts at corner k of face f.
class BaseFaces {
public:
    /// The model and the groups must outlive it.
    BaseFaces(const Model& model, std::span<const MeshGroup> groups, const SubdivideOptions& options,
              const JobControl& job);

    struct Face {
        std::uint32_t group;
        MemberFace inGroup;
    };

    [[nodiscard]] std::size_t size() const { return m_faces.size(); }
    [[nodiscard]] const Face& operator[](std::size_t face) const { return m_faces[face]; }

    [[nodiscard]] const MeshGroup& groupOf(std::size_t face) const { return groups[m_faces[face].group]; }
    [[nodiscard]] const Mesh& meshOf(std::size_t face) const
    {
        return *groupOf(face).meshes[m_faces[face].inGroup.member];
    }
    [[nodiscard]] const glm::uvec3& verticesOf(std::size_t face) const
    {
        return meshOf(face).triangles[m_faces[face].inGroup.index];
    }
    [[nodiscard]] std::size_t shapeOf(std::size_t face) const
    {
        return groupOf(face).members[m_faces[face].inGroup.member].shape;
    }
    /// Null unless the scheme interpolates the values of the face's mesh over whole polygons.
    [[nodiscard]] const PolygonDomains* domainsOf(std::size_t face) const
    {
        return m_domains[m_faces[face].group][m_faces[face].inGroup.member].get();
    }
    [[nodiscard]] const Surface& surfaceOf(std::size_t face) const { return *surfaces[m_faces[face].group]; }

    /// Whether two of its corners are one.
    [[nodiscard]] bool isCollapsed(std::size_t face) const;
    [[nodiscard]] bool isHeld(std::size_t halfEdge) const;

    /// Of the flat face, from its first corner and as the nodes scale it.
    [[nodiscard]] std::array<glm::vec3, 3> flatCorners(std::size_t face) const;

    const Model& model;
    const std::span<const MeshGroup> groups;
    const SharedEdges edges;
    /// For each group.
    std::vector<std::unique_ptr<const Surface>> surfaces;

private:
    Buffer<Face> m_faces;
    std::vector<std::vector<std::unique_ptr<const PolygonDomains>>> m_domains;
};

} // namespace tessera::inline subdivision
