#pragma once

#include "mesh/twin_faces.h"
#include "model/mesh_groups.h"
#include "subdivide/smoothing/loop_rules.h"
#include "subdivide/smoothing/smoothing.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// A group's meshes as Loop's scheme sees them: welded, with one face for the two sides of a leaf.
class LoopCage {
public:
    /// `welded` is of the group's meshes, with their morphs and creases. Both must outlive this.
    LoopCage(const MeshGroup& group, const WeldedSurface& welded, const SubdivideOptions& options)
        : meshes(group.meshes), whole(welded), single(mergeTwinFaces(welded)),
          surface(single ? single->surface : welded), rules(surface, welded.marked(group.pinned)),

          atLimit(options.atLimit), smoothed{meshes, surface, options.creaseAngle || !welded.creases.empty()},
          m_strength(options.strength), m_shares(group.vertexStrengths)
    {
    }
    LoopCage(const LoopCage&) = delete;
    LoopCage& operator=(const LoopCage&) = delete;

    /// The face of `surface` that stands for one of a mesh.
    struct Face {
        std::size_t index;
        /// Which of the mesh's corners each of its own is.
        glm::ivec3 corners{0, 1, 2};
    };

    [[nodiscard]] Face faceFor(std::size_t member, std::size_t face) const
    {
        face += whole.firstFace[member];
        if (!single)
            return {face};
        const std::size_t twin = single->faceOf[face];
        const glm::uvec3 own = whole.triangles[face];
        const glm::uvec3 other = surface.triangles[twin];
        if (own == other)
            return {twin};
        return {twin, {cornerOf(own, other.x), cornerOf(own, other.y), cornerOf(own, other.z)}};
    }

    [[nodiscard]] bool hasFullStrength() const { return m_strength == 1 && m_shares.empty(); }
    /// At a point of a face of `surface`.
    [[nodiscard]] double strengthAt(std::size_t face, const glm::dvec3& weights) const
    {
        const glm::uvec3 corners = surface.triangles[face];
        return m_shares.empty()
                   ? m_strength
                   : m_strength *
                         glm::dot(weights, glm::dvec3(m_shares[corners.x], m_shares[corners.y], m_shares[corners.z]));
    }

    const MeshList meshes;
    const WeldedSurface& whole;
    const std::optional<SingleSidedSurface> single;
    /// What is smoothed: one of those two.
    const WeldedSurface& surface;
    const LoopRules rules;
    const bool atLimit;
    const SmoothedCage smoothed;

private:
    double m_strength;
    std::span<const float> m_shares;
};

} // namespace tessera::inline subdivision
