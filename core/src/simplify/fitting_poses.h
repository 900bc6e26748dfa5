#pragma once

#include "simplify/input_surface.h"

namespace tessera::inline simplifying {

/// A few dozen unlike poses of the input, out of its clips and morph targets. Pose 0 is at rest.
class FittingPoses {
public:
    FittingPoses(const InputSurface& input, const JobControl& job);

    [[nodiscard]] std::size_t size() const { return m_count; }

    /// From a place at rest to where it is in a pose, if it moves as that vertex of the input does. Not for pose 0.
    [[nodiscard]] const glm::mat4x3& motionOf(Index source, std::size_t pose) const
    {
        return m_motions[source * (m_count - 1) + pose - 1];
    }
    [[nodiscard]] glm::vec3 positionOf(const EditVertex& vertex, std::size_t pose) const
    {
        return pose == 0 ? vertex.position : motionOf(vertex.source, pose) * glm::vec4(vertex.position, 1);
    }
    /// As EditableMesh::cornersOf().
    [[nodiscard]] glm::mat3 cornersOf(const EditableMesh& mesh, const EditFace& face, std::size_t pose,
                                      const Edit* edit = nullptr) const
    {
        glm::mat3 corners;
        for (int k = 0; k < 3; ++k)
            corners[k] = positionOf(
                edit && face.vertices[k] == edit->vertex ? edit->placed : mesh.vertices[face.vertices[k]], pose);
        return corners;
    }
    /// Vertices that move alike in every pose have the same.
    [[nodiscard]] Index kindOf(Index source) const { return m_kinds.empty() ? 0 : m_kinds[source]; }
    /// Bit p is set if that vertex of the input is not at rest in pose p + 1.
    [[nodiscard]] std::uint64_t posesThatMove(Index source) const { return m_posesThatMove[source]; }

private:
    std::size_t m_count = 1;
    Buffer<glm::mat4x3> m_motions;
    Buffer<Index> m_kinds;
    Buffer<std::uint64_t> m_posesThatMove;
};

} // namespace tessera::inline simplifying
