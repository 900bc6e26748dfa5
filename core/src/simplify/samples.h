#pragma once

#include "simplify/face_tree.h"
#include "simplify/fitting_poses.h"

#include <deque>
#include <utility>

namespace tessera::inline simplifying {

/// Points of the input, each kept on the face of the edited mesh that stands for it.
class Samples {
public:
    /// Halfway between two vertices of a face of the input, which may be the same.
    struct Sample {
        Index face;
        std::uint8_t from;
        std::uint8_t to;
    };
    /// One number of the wedges that shows, such as a texture coordinate.
    struct Channel {
        /// For each member: where its wedges have it, and the length that a difference of 1 counts as.
        std::vector<std::size_t> slots;
        std::vector<float> scales;
    };

    /// What differences in looks are weighed by.
    struct Scale {
        /// About how long the result's edges will be.
        float spacing;
        /// The length that a difference of 1 in a colour counts as.
        float ofColor;
    };

    /// The first three must outlive it.
    Samples(const InputSurface& surface, const FittingPoses& fitting, const EditableMesh& edited, const Scale& scale,
            const JobControl& job);

    [[nodiscard]] bool isDense() const { return input.mesh.faces.size() >= 40'000; }
    [[nodiscard]] glm::vec3 positionOf(Index sample, std::size_t pose) const;
    [[nodiscard]] float valueOf(Index sample, const Channel& channel) const;
    [[nodiscard]] const EditFace& inputFaceOf(Index sample) const { return input.mesh.faces[m_samples[sample].face]; }
    [[nodiscard]] const Sample& operator[](Index sample) const { return m_samples[sample]; }

    /// Adds those of a face of the edited mesh.
    void gather(Index face, std::vector<Index>& found) const;
    /// Empties a face's list. The faces up to it must have one, so call it in order for new faces.
    void clear(Index face);
    void put(Index sample, Index face) { m_next[sample] = std::exchange(m_first[face], sample); }

    const InputSurface& input;
    const FittingPoses& poses;
    const EditableMesh& mesh;
    std::vector<Channel> channels;
    /// The most that a wrong texture, colour or material counts as, so that it never stops the work.
    const float worstLook;
    /// For each pose.
    std::deque<FaceTree> ofInput;

private:
    void chooseSamples();
    void findChannels(const Scale& scale);
    void assign(const JobControl& job);

    Buffer<Sample> m_samples;
    Buffer<glm::vec3> m_atRest;
    Buffer<Index> m_first;
    Buffer<Index> m_next;
};

} // namespace tessera::inline simplifying
