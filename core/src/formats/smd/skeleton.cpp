#include "formats/smd/skeleton.h"

#include "base/text.h"
#include "formats/edits.h"
#include "model/animation.h"
#include "model/hierarchy.h"

#include <tessera/error.h>

#include <algorithm>
#include <cassert>
#include <map>
#include <numbers>

namespace tessera::smd {
namespace {

void place(Node& node, const BonePose& pose, bool isRoot)
{
    const glm::dmat4 matrix = isRoot ? zUpToYUp * pose.matrix() : pose.matrix();
    node.translation = matrix[3];
    node.rotation = glm::normalize(glm::quat_cast(matrix));
}

/// Bones that have another parent in the animation keep their place in the world.
void reparent(std::span<const Bone> reference, std::span<const Bone> animated, const Motion& motion,
              const std::vector<int>& movedFrom, Motion& result)
{
    const auto moved = std::size_t(std::ranges::count_if(movedFrom, [](int bone) { return bone >= 0; }));
    if (moved == 0)
        return;
    if (moved * motion.frames > 20'000'000)
        throw LimitError(motion.name +
                         ": too many bones have another parent than in the reference. Export both from one skeleton.");
    const std::vector<std::size_t> animatedOrder = parentsFirst(nodesOf(animated));
    const std::vector<std::size_t> referenceOrder = parentsFirst(nodesOf(reference));
    std::vector<glm::dmat4> wanted(animated.size());
    std::vector<glm::dmat4> world(reference.size());
    for (std::size_t frame = 0; frame < motion.frames; ++frame) {
        const std::vector<BonePose> given = motion.at(frame);
        for (const std::size_t bone : animatedOrder)
            wanted[bone] =
                (animated[bone].parent < 0 ? glm::dmat4(1) : wanted[animated[bone].parent]) * given[bone].matrix();
        const std::vector<BonePose> kept = result.at(frame);
        for (const std::size_t bone : referenceOrder) {
            const glm::dmat4 parent = reference[bone].parent < 0 ? glm::dmat4(1) : world[reference[bone].parent];
            world[bone] = movedFrom[bone] < 0 ? parent * kept[bone].matrix() : wanted[movedFrom[bone]];
            if (movedFrom[bone] >= 0) {
                result.keys[bone].resize(frame);
                const glm::vec3 before = frame > 0 ? result.keys[bone].back().pose.angles : glm::vec3(0);
                result.keys[bone].push_back({frame, BonePose::fromMatrix(glm::inverse(parent) * world[bone], before)});
            }
        }
    }
}

} // namespace

glm::dmat4 BonePose::matrix() const
{
    glm::dmat4 result = glm::mat4_cast(glm::dquat(glm::dvec3(angles)));
    result[3] = glm::dvec4(position, 1);
    return result;
}

BonePose BonePose::fromMatrix(const glm::dmat4& matrix, const glm::vec3& near)
{
    constexpr double turn = 2 * std::numbers::pi;
    // Taking the turn about Z out first stays accurate near gimbal lock, where that turn is free to choose.
    const auto anglesWith = [&](double z) {
        const glm::dvec3 ahead(std::cos(z), std::sin(z), 0);
        const glm::dvec3 side(-ahead.y, ahead.x, 0);
        const glm::dvec3 angles(
            std::atan2(-glm::dot(side, glm::dvec3(matrix[2])), glm::dot(side, glm::dvec3(matrix[1]))),
            std::atan2(-matrix[0].z, glm::dot(ahead, glm::dvec3(matrix[0]))), z);
        const glm::dvec3 turns = (glm::dvec3(near) - angles) / turn;
        return angles + turn * glm::sign(turns) * glm::floor(glm::abs(turns) + 0.499999);
    };
    const bool isLocked = std::hypot(matrix[0].x, matrix[0].y) < 1e-6;
    const double z = isLocked ? near.z : std::atan2(matrix[0].y, matrix[0].x);
    const glm::dvec3 usual = anglesWith(z);
    const glm::dvec3 flipped = anglesWith(z + turn / 2);
    const bool flips =
        near != glm::vec3(0) && glm::distance(flipped, glm::dvec3(near)) < glm::distance(usual, glm::dvec3(near));
    const auto tidy = [](const glm::dvec3& values) { return glm::vec3(glm::round(values * 1e9) / 1e9); };
    return {tidy(matrix[3]), tidy(flips ? flipped : usual)};
}

std::vector<BonePose> Motion::at(std::size_t frame) const
{
    assert(std::ranges::all_of(keys, [](const auto& ofBone) { return !ofBone.empty() && ofBone[0].frame == 0; }));
    std::vector<BonePose> poses;
    poses.reserve(keys.size());
    for (const std::vector<Key>& ofBone : keys)
        poses.push_back((std::ranges::upper_bound(ofBone, frame, {}, &Key::frame) - 1)->pose);
    return poses;
}

std::vector<Node> nodesOf(std::span<const Bone> bones)
{
    std::vector<Node> nodes;
    nodes.reserve(bones.size());
    for (const Bone& bone : bones)
        nodes.push_back({bone.name, bone.parent});
    return nodes;
}

Clip makeClip(std::span<const Bone> bones, const Motion& motion, double fps)
{
    Clip clip{motion.name};
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        Channel moves{.node = int(bone), .property = Channel::Property::Translation};
        Channel turns{.node = int(bone), .property = Channel::Property::Rotation};
        Node node;
        const auto addKey = [&](std::size_t frame) {
            const glm::vec3 at = node.translation;
            const glm::quat turn = node.rotation;
            moves.times.push_back(float(double(frame) / fps));
            moves.values.insert(moves.values.end(), {at.x, at.y, at.z});
            turns.values.insert(turns.values.end(), {turn.x, turn.y, turn.z, turn.w});
        };
        std::size_t last = 0;
        for (const Motion::Key& key : motion.keys[bone]) {
            if (key.frame > last + 1)
                addKey(key.frame - 1);
            const glm::dquat before = node.rotation;
            place(node, key.pose, bones[bone].parent < 0);
            if (glm::dot(before, node.rotation) < 0)
                node.rotation = -node.rotation; // some players take the long way round otherwise
            addKey(last = key.frame);
        }
        if (last + 1 < motion.frames)
            addKey(motion.frames - 1);
        turns.times = moves.times;
        clip.channels.push_back(std::move(moves));
        clip.channels.push_back(std::move(turns));
    }
    return clip;
}

std::vector<int> matchNames(std::span<const Bone> reference, std::span<const Bone> animated)
{
    std::vector<int> matches(reference.size(), -1);
    std::vector<bool> taken(animated.size());
    for (const bool exactly : {true, false}) {
        const auto keyOf = [&](const Bone& bone) { return exactly ? bone.name : lowerCase(bone.name); };
        std::multimap<std::string, int> free;
        for (std::size_t bone = 0; bone < animated.size(); ++bone) {
            if (!taken[bone])
                free.emplace(keyOf(animated[bone]), int(bone));
        }
        for (std::size_t bone = 0; bone < reference.size(); ++bone) {
            const auto [first, last] = free.equal_range(keyOf(reference[bone]));
            if (matches[bone] < 0 && first != last) {
                taken[matches[bone] = first->second] = true;
                free.erase(first);
            }
        }
    }
    return matches;
}

void addSkeleton(Model& model, std::span<const Bone> bones, std::span<const BonePose> bind)
{
    model.nodes = nodesOf(bones);
    for (std::size_t bone = 0; bone < bind.size(); ++bone)
        place(model.nodes[bone], bind[bone], bones[bone].parent < 0);
    Skin& skin = model.skins.emplace_back();
    for (const glm::dmat4& world : samplePose(model).world) {
        skin.joints.push_back(int(skin.joints.size()));
        skin.inverseBindMatrices.push_back(glm::inverse(world));
    }
    // glTF wants one node above all joints.
    if (std::ranges::count(bones, -1, &Bone::parent) > 1) {
        for (Node& node : model.nodes)
            node.parent = node.parent < 0 ? int(bind.size()) : node.parent;
        model.nodes.push_back({"skeleton"});
    }
}

void addRig(Model& model, const SmdSource& source)
{
    addSkeleton(model, source.bones, source.motion.at(0));
    if (!model.shapes.empty())
        model.nodes.push_back({.name = model.shapes[0].name, .shape = 0, .skin = 0});
    if (model.shapes.empty() || source.motion.frames > 1)
        model.clips.push_back(makeClip(source.bones, source.motion, source.fps));
    for (const Motion& motion : source.animations)
        model.clips.push_back(makeClip(source.bones, motion, source.fps));
}

const Motion& SmdSource::motionOf(std::size_t clip) const
{
    assert(clip < original.clips.size());
    if (!hasOwnClip())
        return animations[clip];
    return clip == 0 ? motion : animations[clip - 1];
}

void SmdSource::setFrameRate(Model& model, double newFps) const
{
    if (newFps == fps)
        return;
    const auto retimed = std::make_shared<SmdSource>(*this);
    retimed->fps = newFps;
    for (std::size_t clip = 0; clip < original.clips.size(); ++clip)
        retimed->original.clips[clip].channels = makeClip(bones, motionOf(clip), newFps).channels;

    // A clip that has been edited has times of its own, and is no longer the file's frames.
    const Edits edits(model, this);
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
        if (!edits.keepsChannels(clip))
            continue;
        std::vector<Channel>& channels = model.clips[clip].channels;
        channels = retimed->original.clips[edits.clips.entryOf[clip]].channels;
        for (Channel& channel : channels)
            channel.node = edits.nodes.itemOf[channel.node];
    }
    model.source = retimed;
}

Motion retarget(const SmdSource& reference, std::span<const Bone> bones, Motion motion,
                std::vector<std::string>& unmatched)
{
    const std::vector<int> matches = matchNames(reference.bones, bones);
    const std::vector<BonePose> bind = reference.motion.at(0);
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const auto match = std::ranges::find(matches, int(bone));
        if (match == matches.end())
            unmatched.push_back(bones[bone].name);
        if (auto& keys = motion.keys[bone]; keys.empty() || keys[0].frame > 0)
            keys.insert(keys.begin(),
                        {0, match == matches.end() ? BonePose() : bind[std::size_t(match - matches.begin())]});
    }
    Motion result{motion.name, motion.firstTime, motion.frames};
    std::vector<int> movedFrom = matches;
    for (std::size_t bone = 0; bone < matches.size(); ++bone) {
        const int match = matches[bone];
        result.keys.push_back(match < 0 ? std::vector<Motion::Key>{{0, bind[bone]}} : motion.keys[match]);
        const int parent = reference.bones[bone].parent;
        if (match >= 0 &&
            (parent < 0 ? bones[match].parent < 0 : matches[parent] >= 0 && matches[parent] == bones[match].parent))
            movedFrom[bone] = -1;
    }
    reparent(reference.bones, bones, motion, movedFrom, result);
    return result;
}

} // namespace tessera::smd
