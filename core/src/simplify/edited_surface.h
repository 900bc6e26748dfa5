#pragma once

#include "simplify/face_search.h"
#include "simplify/patch_error.h"
#include "simplify/quadric_mesh.h"
#include "simplify/solids.h"

#include <functional>

namespace tessera::inline simplifying {

/// The mesh that is being simplified, and all that is kept up to date with it. It changes in rounds of edits that share
/// no face, so those are planned on every thread, and the result is the same on any number.
class EditedSurface : public QuadricMesh {
public:
    /// `solids` must outlive it. No edit makes their faces pass through each other.
    EditedSurface(QuadricMesh start, const Solids& solids);

    /// From now on, errors are measured at samples of a fine mesh, which must outlive it.
    void startMeasuring(const EditableMesh& fine, const Samples::Scale& scale, const JobControl& job);

    /// What an edit is about: one or two vertices, whose faces it may change and measure.
    using Site = glm::uvec2;
    /// Fills in the edit for a site, and returns whether it is wanted. `error` is null until measuring has started.
    /// From then on, the last thing that it does with a wanted edit is to verify it.
    using Planner = std::function<bool(const Site& site, Edit& edit, PatchError* error)>;

    /// Takes the sites in order, up to `most` of them, and passes over those that touch an earlier one. Edits are made
    /// only while the count is above `floor`. Returns the sites whose edits were wanted and could not be made.
    std::vector<Site> editRound(std::span<const Site> sites, std::size_t most, std::uint64_t floor, const Planner& plan,
                                const JobControl& job);

    [[nodiscard]] bool isSolid(Index vertex) const { return m_solids.has(mesh.vertices[vertex]); }

    /// Whether the edit's vertex lies just where one of the input does that is on a large plane, and so should stay.
    [[nodiscard]] bool isOnAPlane(const Edit& edit) const
    {
        return input.isOnLargePlane[edit.placed.source] &&
               edit.placed.position == input.mesh.vertices[edit.placed.source].position;
    }

    /// Whether the edit would make faces of solids cross, as they are before the round. Only for a planner.
    [[nodiscard]] bool crossesOldFaces(const Edit& edit) const;

    FaceSearch search{mesh, poses};
    std::optional<Samples> samples;
    /// For each vertex: whether its faces have changed since someone last cleared this.
    Buffer<std::uint8_t> hasChanged;
    /// For each face, once measuring has started.
    Buffer<float> errors;
    /// Well below the error that the result will have.
    float negligible = 0;

private:
    struct Planned {
        Edit edit;
        PatchError::Assignment assignment;
        bool isWanted = false;
        bool crosses = false;
    };

    [[nodiscard]] std::vector<Site> chooseApart(std::span<const Site> sites, std::size_t most) const;

    void findCrossingsBetween(std::span<Planned> planned, const JobControl& job) const;
    bool carryOut(const Planned& planned);

    [[nodiscard]] bool isOfSolid(Index face) const { return isSolid(mesh.faces[face].vertices.x); }

    const Solids& m_solids;
    bool m_hasSolids;
};

} // namespace tessera::inline simplifying
