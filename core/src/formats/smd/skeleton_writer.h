#pragma once

#include "formats/edits.h"
#include "formats/io/output.h"
#include "formats/smd/rig.h"

namespace tessera::smd {

/// The version line and the `nodes` block.
void writeNodes(Stream& out, int version, std::span<const Bone> bones);

using PosesAt = std::function<std::vector<BonePose>(std::size_t frame)>;

/// Those, and the `skeleton` block.
void writeSkeleton(Stream& out, int version, std::span<const Bone> bones, std::int64_t firstTime, std::size_t frames,
                   const PosesAt& posesAt);

/// Writes the `nodes` and `skeleton` blocks of a reference and of its animations.
/// What was read from SMD and has not been changed keeps its exact numbers. The rest is sampled from the model.
class SkeletonWriter {
public:
    SkeletonWriter(const Edits& edits, Engine engine, Output& output);

    [[nodiscard]] const Rig& rig() const { return m_rig; }

    void writeMain(Stream& out, int version);
    /// A file beside the main one for each clip that is not in that. Returns each clip's file name, or nothing
    /// for that one.
    std::vector<std::string> writeAnimations();

private:
    /// Null if the clip has to be sampled.
    [[nodiscard]] const Motion* motionOf(std::size_t clip) const;
    void writeClip(Stream& out, int version, std::size_t clip);
    void writeSampled(Stream& out, int version, const Clip& clip);
    void writeFrames(Stream& out, int version, std::int64_t firstTime, std::size_t frames, const PosesAt& posesAt);

    const Edits& m_edits;
    Engine m_engine;
    Output& m_output;
    const SmdSource* m_source;
    bool m_keepsSkeleton;
    Rig m_rig;
    /// The clip that is the main file's frames, or −1.
    int m_mainClip = -1;
};

} // namespace tessera::smd
