#pragma once

#include "mesh/weld.h"
#include "model/hierarchy.h"
#include "model/mesh_groups.h"
#include "simplify/editable_mesh.h"
#include "simplify/shading.h"

#include <tessera/pose.h>
#include <tessera/simplify.h>

namespace tessera::inline simplifying {

/// The chosen parts of a model as one welded surface, with each shape where it is largest, and the way back to a model.
class InputSurface {
public:
    /// One of the chosen meshes.
    struct Member {
        MeshGroup::Member place;
        const Mesh* mesh;
        Placement placement;
        Deformation atRest;
        /// Flat normals are left out of its wedges.
        Shading shading;
    };
    /// A vertex of one of those.
    struct Origin {
        Index member;
        Index vertex;
    };

    /// The model is valid and outlives it. Throws OptionError.
    InputSurface(const Model& input, const SimplifyOptions& options, std::span<const glm::vec3> pinned,
                 const JobControl& job);

    /// From a vertex's own coordinates, without its morph offsets, to the surface's.
    [[nodiscard]] glm::dmat4 matrixOf(const Origin& origin, const Deformation& deformation) const;
    /// Where an attribute starts in the wedges of a member. Nothing if it has none there.
    [[nodiscard]] std::optional<std::size_t> slotOf(Index member, std::string_view attribute) const;

    /// The model with the faces of an edited copy of `mesh`.
    [[nodiscard]] Model modelWith(const EditableMesh& edited, const JobControl& job) const;

    const Model& model;
    std::vector<Member> members;
    /// Its corners are not linked.
    EditableMesh mesh;
    /// For each vertex of that.
    Buffer<Origin> origins;
    /// The vertex that stands for its connected piece.
    Buffer<Index> pieces;
    std::vector<bool> isLocked;
    /// Empty for a fast job.
    std::vector<bool> isOnLargePlane;
    /// The model's units in one of the surface's.
    double size = 1;
    /// The ends of its open edges, each once.
    std::vector<Index> onBorders;
    /// A half-edge of each border and seam.
    Buffer<Index> outlines;

private:
    void addGroup(const MeshGroup& group, Index firstMember, bool marksPlanes, const JobControl& job);
    void addWedges(Index member, std::span<const Index> places, Index firstVertex, const JobControl& job);
    void addOutlines(const WeldedSurface& surface, Index firstFace);
    void markLargePlanes(const WeldedSurface& surface, const JobControl& job);
    void findPieces();
    void lockSharedBorders();
    [[nodiscard]] Mesh meshWith(const EditableMesh& edited, Index member, std::span<const Index> faces) const;

    glm::dvec3 m_middle{0};
};

} // namespace tessera::inline simplifying
