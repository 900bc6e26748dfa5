#pragma once

#include "simplify/fitting_poses.h"
#include "simplify/quadrics.h"

namespace tessera::inline simplifying {

/// An edited copy of the input's mesh, with a quadric for each vertex and a count of its triangles.
class QuadricMesh {
public:
    /// Both must outlive it. `copies` says for each shape how often its triangles count.
    QuadricMesh(const InputSurface& surface, const FittingPoses& fitting, std::span<const std::uint64_t> copies);

    [[nodiscard]] bool isLocked(Index vertex) const { return input.isLocked[mesh.vertices[vertex].source]; }

    /// An edge's ends, of which the first is locked only if both are.
    [[nodiscard]] glm::uvec2 wayOf(const glm::uvec2& ends) const
    {
        return isLocked(ends.x) ? glm::uvec2(ends.y, ends.x) : ends;
    }

    /// The place that the quadrics give a collapse, with its cost.
    [[nodiscard]] std::pair<float, EditVertex> placeByQuadrics(Index gone, Index kept) const;
    /// A little above that cost, and several times quicker to find.
    [[nodiscard]] float roughCostOf(Index gone, Index kept) const;

    /// Returns false, and does nothing, if a member would be left without a face.
    bool apply(const Edit& edit);
    void compact();

    const InputSurface& input;
    const FittingPoses& poses;
    EditableMesh mesh;
    Buffer<Quadric> quadrics;
    /// With every copy.
    std::uint64_t count = 0;

private:
    [[nodiscard]] float withLengthAndMotion(float cost, const EditVertex& from, const EditVertex& to) const;

    /// For each member.
    std::vector<std::uint64_t> m_copies;
    std::vector<std::int64_t> m_facesLeft;
};

} // namespace tessera::inline simplifying
