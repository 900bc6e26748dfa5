#pragma once

#include "simplify/face_search.h"
#include "simplify/patch_error.h"
#include "simplify/quadrics.h"

#include <functional>

namespace tessera::inline simplifying {

/// The mesh that is being simplified, and all that is kept up to date with it. It changes in rounds of edits that share
/// no face, so those are planned on every thread, and the result is the same on any number.
class EditedSurface {
public:
    /// Both must outlive it. `copies` says for each shape how often its triangles count. No
    /// edit makes the faces of `solids`, as findSolids() gives them, pass through each other.
    EditedSurface(const InputSurface& surface, const FittingPoses& fitting, std::span<const std::uint64_t> copies,
                  Buffer<std::uint8_t> solids);

    /// From now on, errors are measured at samples of the input.
    void startMeasuring(const Samples::Scale& scale, const JobControl& job);

    /// What an edit is about: one or two vertices, whose faces it may change and measure.
    using Site = glm::uvec2;
    /// Fills in the edit for a site, and returns whether it is wanted. `error` is null until measuring has started.
    /// From then on, the last thing that it does with a wanted edit is to verify it.
    using Planner = std::function<bool(const Site& site, Edit& edit, PatchError* error)>;

    /// Takes the sites in order, up to `most` of them, and passes over those that touch an earlier one. Edits are made
    /// only while the count is above `floor`. Returns the sites whose edits were wanted and could not be made.
    std::vector<Site> editRound(std::span<const Site> sites, std::size_t most, std::uint64_t floor, const Planner& plan,
                                const JobControl& job);

    /// A vertex that a split has made never is.
    [[nodiscard]] bool isLocked(Index vertex) const { return vertex < input.isLocked.size() && input.isLocked[vertex]; }

    /// Whether the edit's vertex lies just where one of the input does that is on a large plane, and so should stay.
    [[nodiscard]] bool isOnAPlane(const Edit& edit) const
    {
        return input.isOnLargePlane[edit.placed.source] &&
               edit.placed.position == input.mesh.vertices[edit.placed.source].position;
    }

    /// Whether the edit would make faces of solids cross, as they are before the round. Only for a planner.
    [[nodiscard]] bool crossesOldFaces(const Edit& edit) const;

    const InputSurface& input;
    const FittingPoses& poses;
    EditableMesh mesh;
    FaceSearch search{mesh, poses};
    std::optional<Samples> samples;
    /// With every copy.
    std::uint64_t count = 0;
    /// For each vertex.
    std::vector<Quadric> quadrics;
    Buffer<std::uint8_t> isSolid;
    /// Whether its faces have changed since someone last cleared this.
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
    /// Returns false, and does nothing, if a member would be left without a face.
    bool apply(const Planned& planned);

    [[nodiscard]] bool isOfSolid(Index face) const { return isSolid[mesh.faces[face].vertices.x] != 0; }

    bool m_hasSolids;
    /// For each member.
    std::vector<std::uint64_t> m_copies;
    std::vector<std::int64_t> m_facesLeft;
};

} // namespace tessera::inline simplifying
