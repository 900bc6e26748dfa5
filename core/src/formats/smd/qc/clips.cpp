#include "formats/smd/qc/clips.h"

#include "base/parallel.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace tessera::qc {
namespace {

using smd::BonePose;
using smd::Motion;

/// A few lines of script can play one file again and again.
constexpr double mostBonePoses = 50e6;

/// The nearest that the motion has.
std::size_t frameAtTime(const Motion& motion, int time)
{
    return std::size_t(std::clamp<std::int64_t>(time - motion.firstTime, 0, std::int64_t(motion.frames) - 1));
}

/// A delta is meant to be added to another sequence. Here it is added to the bind pose.
BonePose addedTo(const BonePose& bind, const BonePose& base, const BonePose& pose)
{
    glm::dmat4 matrix =
        glm::dmat3(bind.matrix()) * glm::transpose(glm::dmat3(base.matrix())) * glm::dmat3(pose.matrix());
    matrix[3] = glm::dvec4(bind.position + pose.position - base.position, 1);
    return BonePose::fromMatrix(matrix);
}

class ClipMaker {
public:
    ClipMaker(const Script& script, const ParsedFiles& files, const smd::SmdSource& skeleton, const SourceTree& tree)
        : m_script(script), m_files(files), m_skeleton(skeleton), m_tree(tree), m_bind(skeleton.motion.at(0))
    {
        m_unposed.bones = skeleton.bones;
        m_unposed.motion = {.frames = 1, .keys = std::vector(skeleton.bones.size(), std::vector{Motion::Key{0}})};
    }

    Clip make(const Sequence& sequence, const Animation& animation)
    {
        checkpoint(withoutProgress(m_tree.script().job), 0);
        const Playback playback = animation.playback.overriddenBy(sequence.playback);
        const bool isDelta = playback.isDelta || playback.base;
        const Motion whole = retargeted(animation.file, isDelta ? m_unposed : m_skeleton, sequence);
        const std::size_t first = playback.frames ? frameAtTime(whole, (*playback.frames)[0]) : 0;
        const std::size_t last =
            playback.frames ? std::max(first, frameAtTime(whole, (*playback.frames)[1])) : whole.frames - 1;
        std::vector<BonePose> base(m_bind.size());
        if (playback.base) {
            const Motion ofBase = retargeted(playback.base->file, m_unposed, sequence);
            base = ofBase.at(frameAtTime(ofBase, playback.base->time));
        }
        const bool isMoved = playback.origin || playback.rotation;
        const glm::dmat4 move = glm::inverse(placingOf(m_script)) * placingOf(m_script, playback);

        Motion played{sequence.name.text, 0, last - first + 1, std::vector<std::vector<Motion::Key>>(m_bind.size())};
        for (std::size_t frame = first; frame <= last; ++frame) {
            std::vector<BonePose> poses = whole.at(frame);
            for (std::size_t bone = 0; bone < poses.size(); ++bone) {
                if (isDelta)
                    poses[bone] = addedTo(m_bind[bone], base[bone], poses[bone]);
                else if (isMoved && m_skeleton.bones[bone].parent < 0)
                    poses[bone] = BonePose::fromMatrix(move * poses[bone].matrix());
                addUnlessHeld(played.keys[bone], {frame - first, poses[bone]});
            }
        }
        // A pose that never plays has a rate of 0.
        return smd::makeClip(m_skeleton.bones, played,
                             playback.fps >= 0.001 && playback.fps <= 10000 ? *playback.fps : 30);
    }

private:
    static void addUnlessHeld(std::vector<Motion::Key>& keys, const Motion::Key& key)
    {
        if (keys.empty() || keys.back().pose.position != key.pose.position ||
            keys.back().pose.angles != key.pose.angles)
            keys.push_back(key);
    }

    Motion retargeted(std::size_t file, const smd::SmdSource& skeleton, const Sequence& sequence)
    {
        const smd::SmdSource& source = m_files.at(file).source;
        m_bonePoses += double(source.motion.frames + 8) * double(std::max(skeleton.bones.size(), source.bones.size()));
        if (m_bonePoses > mostBonePoses)
            m_tree.fail(sequence.name.spot,
                        "the sequences pass the limit of 50 million poses of a bone. Split them up.");
        // The compilers drop these without a word, and most animations have some.
        std::vector<std::string> unmatched;
        return smd::retarget(skeleton, source.bones, source.motion, unmatched);
    }

    const Script& m_script;
    const ParsedFiles& m_files;
    const smd::SmdSource& m_skeleton;
    const SourceTree& m_tree;
    std::vector<BonePose> m_bind;
    /// For deltas, in which a bone that is left out changes nothing.
    smd::SmdSource m_unposed;
    double m_bonePoses = 0;
};

} // namespace

glm::dmat4 placingOf(const Script& script, const Playback& playback)
{
    const glm::dmat4 turn =
        glm::rotate(glm::dmat4(1), glm::radians(playback.rotation.value_or(script.rotation)), {0, 0, 1});
    return glm::translate(turn * script.upright, -playback.origin.value_or(script.origin));
}

std::vector<Clip> makeClips(const Script& script, const ParsedFiles& files, const smd::SmdSource& skeleton,
                            const SourceTree& tree)
{
    ClipMaker maker(script, files, skeleton, tree);
    std::vector<Clip> clips;
    for (const Sequence& sequence : script.sequences) {
        for (std::size_t blend = 0; blend < sequence.animations.size(); ++blend) {
            clips.push_back(maker.make(sequence, sequence.animations[blend]));
            clips.back().name += blend == 0 ? "" : fmt::format("_blend{}", blend + 1);
        }
    }
    return clips;
}

} // namespace tessera::qc
