#pragma once

#include "mesh/triangle_tree.h"
#include "simplify/fitting_poses.h"

#include <optional>

namespace tessera::inline simplifying {

/// A copy of the faces that a mesh has now, in one pose, to search among.
class FaceTree {
public:
    FaceTree(const EditableMesh& mesh, const FittingPoses& poses, std::size_t pose, const JobControl& job)
    {
        m_positions.reserve(mesh.vertices.size());
        for (const EditVertex& vertex : mesh.vertices)
            m_positions.push_back(poses.positionOf(vertex, pose));
        for (Index face = 0; face < mesh.faces.size(); ++face) {
            if (mesh.faces[face].member != noIndex) {
                m_faces.push_back(face);
                m_triangles.push_back(mesh.faces[face].vertices);
            }
        }
        m_tree.emplace(m_positions, m_triangles, job);
    }
    /// Of those among some faces that it still has, at rest.
    FaceTree(const EditableMesh& mesh, std::span<const Index> faces, const JobControl& job)
    {
        for (const Index face : faces) {
            if (mesh.faces[face].member == noIndex)
                continue;
            m_faces.push_back(face);
            m_triangles.push_back(glm::uvec3(0, 1, 2) + Index(m_positions.size()));
            for (int k = 0; k < 3; ++k)
                m_positions.push_back(mesh.vertices[mesh.faces[face].vertices[k]].position);
        }
        m_tree.emplace(m_positions, m_triangles, job);
    }
    FaceTree(const FaceTree&) = delete;
    FaceTree& operator=(const FaceTree&) = delete;

    const TriangleTree* operator->() const { return &*m_tree; }
    [[nodiscard]] std::size_t size() const { return m_faces.size(); }
    /// For one of the tree's triangles.
    [[nodiscard]] Index faceOf(std::uint32_t triangle) const { return m_faces[triangle]; }

private:
    Buffer<glm::vec3> m_positions;
    Buffer<Index> m_faces;
    Buffer<glm::uvec3> m_triangles;
    std::optional<TriangleTree> m_tree;
};

} // namespace tessera::inline simplifying
