#pragma once

#include "simplify/face_tree.h"
#include "simplify/fitting_poses.h"

#include <deque>
#include <utility>

namespace tessera::inline simplifying {

/// Points of the input, or of a copy that is nearly as fine, each kept on the face of the edited mesh that stands for
/// it.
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
        /// Of the whole surface.
        float area;
    };

    /// The first four must outlive it.
    Samples(const InputSurface& surface, const FittingPoses& fitting, const EditableMesh& sampled,
            const EditableMesh& edited, const Scale& scale, const JobControl& job);

    [[nodiscard]] glm::vec3 positionOf(Index sample, std::size_t pose) const;
    /// Its value in each channel, and then its member.
    [[nodiscard]] std::span<const float> looksOf(Index sample) const
    {
        return std::span(m_looks).subspan(sample * (channels.size() + 1), channels.size() + 1);
    }
    [[nodiscard]] const EditFace& inputFaceOf(Index sample) const { return fine.faces[m_samples[sample].face]; }
    /// One that it is at, or next to.
    [[nodiscard]] const EditVertex& vertexOf(Index sample) const
    {
        return fine.vertices[inputFaceOf(sample).vertices[m_samples[sample].from]];
    }
    [[nodiscard]] const Sample& operator[](Index sample) const { return m_samples[sample]; }

    /// Adds those of a face of the edited mesh.
    void gather(Index face, std::vector<Index>& found) const;
    /// Empties a face's list. The faces up to it must have one, so call it in order for new faces.
    void clear(Index face);
    void put(Index sample, Index face) { m_next[sample] = std::exchange(m_first[face], sample); }

    const InputSurface& input;
    const FittingPoses& poses;
    /// What is sampled, and what is edited.
    const EditableMesh& fine;
    const EditableMesh& mesh;
    std::vector<Channel> channels;
    /// The most that a wrong texture, colour or material counts as, so that it never stops the work.
    const float worstLook;
    /// About how long the edges of a dense mesh are, which has little detail below that. It is 0 for any other.
    const float grain;
    /// For each pose.
    std::deque<FaceTree> ofInput;

private:
    void chooseSamples(float shortestEdge);
    void findChannels(const Scale& scale);
    void findLooks();
    void assign(const JobControl& job);

    Buffer<Sample> m_samples;
    Buffer<glm::vec3> m_atRest;
    Buffer<float> m_looks;
    Buffer<Index> m_first;
    Buffer<Index> m_next;
};

} // namespace tessera::inline simplifying
