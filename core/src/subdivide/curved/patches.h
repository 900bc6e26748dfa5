#pragma once

#include "subdivide/borders.h"
#include "subdivide/curved/curved.h"

#include <deque>

namespace tessera::inline subdivision {

/// The PN triangles of all groups in one numbering, while it is decided how far each edge may curve.
class Patches {
public:
    /// The groups must outlive it.
    Patches(const Model& model, std::span<const MeshGroup> chosen, const JobControl& job)
        : groups(chosen), edges(model, chosen), strengths(edges.count, 1)
    {
        for (std::uint32_t group = 0; group < groups.size(); ++group) {
            m_surfaces.emplace_back(groups[group], SubdivideOptions(), job);
            const auto firstOfGroup = std::uint32_t(m_meshOf.size());
            for (std::uint32_t member = 0; member < groups[group].meshes.size(); ++member) {
                meshes.push_back({group, member, std::uint32_t(m_meshOf.size()), firstOfGroup});
                m_meshOf.resize(m_meshOf.size() + groups[group].meshes[member]->triangles.size(),
                                std::uint32_t(meshes.size() - 1));
            }
        }
    }

    struct PatchMesh {
        std::uint32_t group;
        std::uint32_t member;
        std::uint32_t firstFace;
        std::uint32_t firstFaceOfGroup;
    };

    [[nodiscard]] std::size_t size() const { return m_meshOf.size(); }
    [[nodiscard]] std::size_t meshOf(std::size_t face) const { return m_meshOf[face]; }

    /// With the strengths that its edges have now.
    [[nodiscard]] PnTriangle operator[](std::size_t face) const
    {
        const PatchMesh& mesh = meshes[m_meshOf[face]];
        PnTriangle patch = m_surfaces[mesh.group].pnTriangle(mesh.member, face - mesh.firstFace);
        glm::dvec3 factors(0);
        for (int k = 0; k < 3; ++k) {
            if (const std::uint32_t edge = edges.edgeOf[3 * face + k]; edge != SharedEdges::none)
                factors[k] = strengths[edge];
        }
        return patch.scaled(factors);
    }

    const std::span<const MeshGroup> groups;
    const SharedEdges edges;
    std::vector<PatchMesh> meshes;
    /// For each edge.
    Buffer<float> strengths;

private:
    std::deque<CurvedSurface> m_surfaces;
    Buffer<std::uint32_t> m_meshOf;
};

} // namespace tessera::inline subdivision
