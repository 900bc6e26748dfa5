#include "formats/smd/skeleton_writer.h"

#include "base/limits.h"
#include "base/text.h"
#include "formats/engine.h"
#include "formats/smd/names.h"
#include "model/animation.h"
#include "model/counts.h"

#include <tessera/error.h>

#include <algorithm>
#include <utility>

namespace tessera::smd {
namespace {

/// Names may differ.
bool isSkeletonAsRead(const Edits& edits)
{
    const auto isAlike = [](const Node& now, const Node& then) {
        return now.parent == then.parent && now.shape == then.shape && now.skin == then.skin &&
               haveSameTransform(now, then);
    };
    return edits.nodes.isIdentity() && std::ranges::equal(edits.model.nodes, edits.original.nodes, isAlike) &&
           edits.skins.isIdentity() && edits.keepsJointsAndMatrices(0) &&
           edits.model.shapes.size() == edits.original.shapes.size();
}

/// Of positions and angles, by more than the steps that GoldSrc's compiler rounds them to.
std::size_t countChanges(std::span<const BonePose> before, std::span<const BonePose> after)
{
    std::size_t changes = 0;
    for (std::size_t bone = 0; bone < before.size(); ++bone) {
        for (int axis = 0; axis < 3; ++axis) {
            changes += std::abs(after[bone].position[axis] - before[bone].position[axis]) > 0.004F ? 1 : 0;
            changes += std::abs(after[bone].angles[axis] - before[bone].angles[axis]) > 1.2e-5F ? 1 : 0;
        }
    }
    return changes;
}

} // namespace

void writeNodes(Stream& out, int version, std::span<const Bone> bones)
{
    out.print("version {}\r\nnodes\r\n", version);
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        std::string name = bones[bone].name;
        std::ranges::replace(name, '"', '\'');
        out.print("{} \"{}\" {}\r\n", bone, name, bones[bone].parent);
    }
    out.put("end\r\n");
}

void writeSkeleton(Stream& out, int version, std::span<const Bone> bones, std::int64_t firstTime, std::size_t frames,
                   const PosesAt& posesAt)
{
    writeNodes(out, version, bones);
    out.put("skeleton\r\n");
    for (std::size_t frame = 0; frame < frames; ++frame) {
        out.print("time {}\r\n", firstTime + std::int64_t(frame));
        const std::vector<BonePose> poses = posesAt(frame);
        for (std::size_t bone = 0; bone < poses.size(); ++bone) {
            out.print("{}", bone);
            out.putNumbers(poses[bone].position);
            out.putNumbers(poses[bone].angles);
            out.put("\r\n");
        }
    }
    out.put("end\r\n");
}

SkeletonWriter::SkeletonWriter(const Edits& edits, Engine engine, Output& output)
    : m_edits(edits), m_engine(engine), m_output(output), m_source(sourceAs<SmdSource>(edits.model)),
      m_keepsSkeleton(m_source && isSkeletonAsRead(edits)),
      m_rig(m_keepsSkeleton ? Rig(edits.model, *m_source) : Rig(edits.model, limitsOf(engine).boneName))
{
    // A reference's first frame is its bind pose, which only frames that are as they were read can be trusted to be.
    if (const int own = m_source && m_source->hasOwnClip() ? edits.clips.itemOf[0] : -1;
        own >= 0 && (countShownMeshes(edits.model).triangles == 0 || motionOf(own)))
        m_mainClip = own;
}

const Motion* SkeletonWriter::motionOf(std::size_t clip) const
{
    return m_keepsSkeleton && m_edits.keepsChannels(clip) ? &m_source->motionOf(m_edits.clips.entryOf[clip]) : nullptr;
}

void SkeletonWriter::writeMain(Stream& out, int version)
{
    m_rig.warnOfNewNames(m_output);
    if (m_mainClip >= 0)
        writeClip(out, version, m_mainClip);
    else if (m_keepsSkeleton)
        writeFrames(out, version, m_source->motion.firstTime, 1, [&](std::size_t) { return m_source->motion.at(0); });
    else
        writeFrames(out, version, 0, 1, [&](std::size_t) { return m_rig.poses(m_rig.bind); });
}

std::vector<std::string> SkeletonWriter::writeAnimations()
{
    std::vector<std::string> files(m_edits.model.clips.size());
    for (std::size_t clip = 0; clip < m_edits.model.clips.size(); ++clip) {
        if (int(clip) == m_mainClip)
            continue;
        const std::string& name = m_edits.model.clips[clip].name;
        const std::string suffix = name.empty() ? fmt::format("_animation{}", clip) : fmt::format("_{}", name);
        // GoldSrc's compiler cuts a file's name after 63 bytes, which must also hold a "./" and a number.
        const std::size_t room = 56 - std::min<std::size_t>(m_output.path().stem().string().size(), 48);
        auto [stream, file] =
            m_output.addBeside(m_engine == Engine::GoldSrc ? UniqueNames(room).take(suffix) : suffix, ".smd");
        writeClip(stream, 1, clip);
        files[clip] = file;
    }
    return files;
}

void SkeletonWriter::writeClip(Stream& out, int version, std::size_t clip)
{
    if (const Motion* motion = motionOf(clip))
        writeFrames(out, version, motion->firstTime, motion->frames,
                    [&](std::size_t frame) { return motion->at(frame); });
    else
        writeSampled(out, version, m_edits.model.clips[clip]);
}

void SkeletonWriter::writeSampled(Stream& out, int version, const Clip& clip)
{
    const double fps = m_output.options.fps;
    // The last key is always reached, but rounding in its time does not add a frame.
    const double frames = std::ceil(duration(clip) * fps - 0.01) + 1;
    if (frames > maxFrames) {
        throw LimitError(Diagnostic(DiagnosticCode::Limit,
                                    fmt::format("{}: the clip '{}' needs {} frames, and the limit is 100,000.",
                                                m_output.path().string(), clip.name, groupDigits(frames)))
                             .withAdvice("Lower {}.", {OptionId::Fps}));
    }
    bool rescaled = false;
    std::size_t changes = 0;
    std::vector<BonePose> latest;
    writeFrames(out, version, 0, std::size_t(frames), [&](std::size_t frame) {
        const Pose pose = samplePose(m_edits.model, &clip, double(frame) / fps);
        rescaled |= m_rig.isRescaled(pose);
        const std::vector<BonePose> before = std::exchange(latest, m_rig.poses(pose, latest));
        changes += countChanges(before, latest);
        return latest;
    });
    // The compiler stores two bytes for each number that differs from the frame before.
    if (m_engine == Engine::GoldSrc && 2 * changes + 12 * latest.size() > 65535)
        m_output.report(
            Diagnostic(DiagnosticCode::EngineLimit,
                       fmt::format("the animation '{}' takes about {} kB, and GoldSrc's compiler refuses more than 64.",
                                   clip.name, 2 * changes / 1024))
                .withAdvice("Lower {}.", {OptionId::Fps}));
    m_output.warn(
        fmt::format("SMD cannot hold the times of keys; animations are sampled at {:g} frames a second.", fps));
    if (rescaled)
        m_output.warn(fmt::format("SMD cannot hold the scaling of bones in '{}'.", clip.name));
}

void SkeletonWriter::writeFrames(Stream& out, int version, std::int64_t firstTime, std::size_t frames,
                                 const PosesAt& posesAt)
{
    writeSkeleton(out, version, m_rig.bones, firstTime, frames, [&](std::size_t frame) {
        m_output.step(0);
        return posesAt(frame);
    });
}

} // namespace tessera::smd
