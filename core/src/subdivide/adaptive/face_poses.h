#pragma once

#include "subdivide/adaptive/base_faces.h"
#include "subdivide/adaptive/shape_poses.h"

#include <atomic>

namespace tessera::inline subdivision {

/// How one face is morphed and skinned in one pose. Weights are linear over a face, so however many bones it follows,
/// its matrix at any point is a blend of those at its three corners. Where the face is moved to is left out.
struct FacePose {
    glm::mat3 atFirstCorner{1};
    /// How the matrix differs at the second and the third corner.
    std::array<glm::mat4x3, 2> change{glm::mat4x3(0), glm::mat4x3(0)};
    /// In place of those, where weights are interpolated over the face's polygon: how it differs at each of that one's
    /// corners, and last on average.
    std::vector<glm::mat4x3> onPolygon;
    bool bends = false;
    /// The targets that move the face, with their weights.
    std::vector<std::pair<std::uint32_t, float>> morphs;

    bool operator==(const FacePose&) const = default;

    /// `rest` is what the surface gives for those points.
    [[nodiscard]] Vectors apply(const BaseFaces& faces, std::size_t face, const FacePoints& points,
                                const Vectors& rest) const;
};

/// For each face, the few poses in which it curves most, out of all that the model takes.
class FacePoses {
public:
    FacePoses(const BaseFaces& faces, const JobControl& job);
    ~FacePoses();

    /// Never empty.
    [[nodiscard]] std::span<const FacePose> of(std::size_t face) const;
    /// The poses that those were chosen from, without them. They are worked out anew.
    [[nodiscard]] std::vector<FacePose> othersOf(std::size_t face) const;
    /// Whether any face has any.
    [[nodiscard]] bool hasOthers() const { return m_hasOthers; }

private:
    class Candidates;
    static constexpr std::size_t facesPerBatch = 256;

    std::unique_ptr<const Candidates> m_candidates;
    std::atomic<bool> m_hasOthers = false;
    std::vector<std::vector<FacePose>> m_ofBatches;
    /// The first of each face's in its batch, and their count.
    Buffer<glm::uvec2> m_ranges;
};

} // namespace tessera::inline subdivision
