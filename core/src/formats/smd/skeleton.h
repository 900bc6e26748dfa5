#pragma once

#include "formats/source.h"
#include "model/axes.h"

namespace tessera::smd {

// These are as the file has them, with Z up.

struct Bone {
    std::string name;
    int parent = -1;
};

/// Relative to the parent.
struct BonePose {
    glm::vec3 position{0};
    /// Radians, applied as Rz·Ry·Rx.
    glm::vec3 angles{0};

    [[nodiscard]] glm::dmat4 matrix() const;
    /// Of a rotation and a translation. Of all the angles that give that rotation, it takes those nearest to `near`,
    /// because compilers and players interpolate the angles themselves.
    static BonePose fromMatrix(const glm::dmat4& matrix, const glm::vec3& near = glm::vec3(0));
};

struct Motion {
    struct Key {
        std::size_t frame;
        BonePose pose;
    };
    std::string name;
    std::int64_t firstTime = 0;
    std::size_t frames = 0;
    /// For each bone, the frames that mention it. A pose holds until the next key.
    std::vector<std::vector<Key>> keys;

    /// Every bone must have a key in frame 0.
    [[nodiscard]] std::vector<BonePose> at(std::size_t frame) const;
};

class SmdSource final : public ModelSource {
public:
    void setFrameRate(Model& model, double newFps) const override;

    /// The frames of a clip of the model as it was read.
    [[nodiscard]] const Motion& motionOf(std::size_t clip) const;
    /// Whether the first of those clips is the file's own frames.
    [[nodiscard]] bool hasOwnClip() const { return original.clips.size() > animations.size(); }

    std::vector<Bone> bones;
    /// The file's own frames: the bind pose, if it has triangles.
    Motion motion;
    std::vector<Motion> animations;
    /// That the clips play at.
    double fps = 30;
    bool hasLinkLists = false;
};

/// From SMD's space to a Model's, and back. Both are exact.
inline glm::vec3 toYUp(const glm::vec3& v)
{
    return {v.x, v.z, -v.y};
}

inline glm::vec3 toZUp(const glm::vec3& v)
{
    return {v.x, -v.z, v.y};
}

/// Nodes with only the bones' names and parents.
std::vector<Node> nodesOf(std::span<const Bone> bones);

/// Gives a model that has no nodes one for each bone, in order, and a skin that is bound in that pose.
void addSkeleton(Model& model, std::span<const Bone> bones, std::span<const BonePose> bind);

/// For those nodes. The motion has keys for each bone.
Clip makeClip(std::span<const Bone> bones, const Motion& motion, double fps);

/// For each bone of the reference, the other's bone of that name, or −1. The compilers ignore letter case.
std::vector<int> matchNames(std::span<const Bone> reference, std::span<const Bone> animated);

/// Gives a model the source's nodes, skin and clips. The bones are its first nodes, in order.
void addRig(Model& model, const SmdSource& source);

/// An animation for a reference's bones, which are matched by name. `unmatched` gets the names of those that the
/// reference lacks.
Motion retarget(const SmdSource& reference, std::span<const Bone> bones, Motion motion,
                std::vector<std::string>& unmatched);

} // namespace tessera::smd
