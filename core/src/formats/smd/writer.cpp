#include "base/limits.h"
#include "formats/engine.h"
#include "formats/flattened.h"
#include "formats/losses.h"
#include "formats/smd/rig.h"
#include "formats/writers.h"
#include "mesh/normals.h"
#include "skin/influences.h"

#include <tessera/error.h>

#include <algorithm>
#include <numeric>

namespace tessera::smd {
namespace {

constexpr std::int64_t wholeWeight = 1'000'000;

struct Link {
    int bone;
    /// In millionths.
    std::int64_t weight;
};

/// Rounds to six decimals so that the sum is exactly 1. The heaviest comes first.
void roundLinks(std::span<const Influence> influences, const std::vector<int>& bones, std::vector<Link>& links)
{
    links.clear();
    for (const Influence& influence : influences) {
        if (const std::int64_t weight = std::llround(double(influence.weight) * wholeWeight); weight > 0)
            links.push_back({bones[influence.bone], weight});
    }
    if (links.empty())
        links.push_back({bones[0], wholeWeight});
    std::ranges::sort(
        links, [](const Link& a, const Link& b) { return std::tie(b.weight, a.bone) < std::tie(a.weight, b.bone); });
    links[0].weight = wholeWeight;
    for (std::size_t k = 1; k < links.size(); ++k)
        links[0].weight -= links[k].weight;
}

class SmdWriter {
public:
    SmdWriter(const Model& model, Output& output)
        : m_model(model), m_output(output), m_source(sourceAs<SmdSource>(model)), m_rig(model),
          m_bones(m_source ? m_source->bones : m_rig.bones), m_flattened(model, m_source ? nullptr : &m_rig.bind),
          m_engine(*engineFor(model, FileFormat::Smd, output.options.engine))
    {
    }

    void write()
    {
        // A caller who kept several influences wants them written, whatever the input was.
        const auto blends = [](const FlattenedModel::Piece& piece) { return piece.mesh->influencesPerVertex > 1; };
        const bool blended = std::ranges::any_of(m_flattened.pieces, blends);
        if (blended && !m_output.options.engine)
            m_engine = Engine::Source;
        m_hasExtraUvs = m_source && anyHas(m_flattened, "TEXCOORD_1");
        m_hasLinkLists = blended || m_hasExtraUvs || m_engine == Engine::Source;

        if (m_source)
            writeMotion(m_output.main(), m_source->motion, m_hasExtraUvs ? 3 : 1);
        else
            writeFrames(m_output.main(), 1, 0, 1, [&](std::size_t) { return m_rig.poses(m_rig.bind); });
        if (!m_flattened.pieces.empty()) {
            m_output.main().put("triangles\r\n");
            for (const FlattenedModel::Piece& piece : m_flattened.pieces)
                writePiece(piece);
            m_output.main().put("end\r\n");
        }
        warnOfLimits();
        for (std::size_t index = 0; m_source && index < m_source->animations.size(); ++index)
            writeMotion(startAnimation(m_source->animations[index].name, index), m_source->animations[index], 1);
        for (std::size_t index = 0; !m_source && index < m_model.clips.size(); ++index)
            writeClip(m_model.clips[index], index);
    }

private:
    Stream& startAnimation(const std::string& name, std::size_t index)
    {
        return m_output.addBeside(name.empty() ? fmt::format("_animation{}", index) : fmt::format("_{}", name), ".smd")
            .first;
    }

    void writeFrames(Stream& out, int version, std::int64_t firstTime, std::size_t frames,
                     const std::function<std::vector<BonePose>(std::size_t)>& posesAt)
    {
        out.print("version {}\r\nnodes\r\n", version);
        for (std::size_t bone = 0; bone < m_bones.size(); ++bone) {
            std::string name = m_bones[bone].name;
            std::ranges::replace(name, '"', '\'');
            out.print("{} \"{}\" {}\r\n", bone, name, m_bones[bone].parent);
        }
        out.put("end\r\nskeleton\r\n");
        for (std::size_t frame = 0; frame < frames; ++frame) {
            out.print("time {}\r\n", firstTime + std::int64_t(frame));
            const std::vector<BonePose> poses = posesAt(frame);
            for (std::size_t bone = 0; bone < poses.size(); ++bone) {
                out.print("{}", bone);
                out.putNumbers(poses[bone].position);
                out.putNumbers(poses[bone].angles);
                out.put("\r\n");
            }
            m_output.step(m_flattened.counts.triangles);
        }
        out.put("end\r\n");
    }

    void writeMotion(Stream& out, const Motion& motion, int version)
    {
        writeFrames(out, version, motion.firstTime, motion.frames, [&](std::size_t frame) { return motion.at(frame); });
    }

    void writeClip(const Clip& clip, std::size_t index)
    {
        const double fps = m_output.options.fps;
        // The last key is always reached, but rounding in its time does not add a frame.
        const double frames = std::ceil(duration(clip) * fps - 0.01) + 1;
        if (frames > maxFrames) {
            throw LimitError(fmt::format("{}: the clip '{}' needs {} frames, and the limit is 100,000. Lower --fps.",
                                         m_output.path().string(), clip.name, groupDigits(frames)));
        }
        bool rescaled = false;
        writeFrames(startAnimation(clip.name, index), 1, 0, std::size_t(frames), [&](std::size_t frame) {
            const Pose pose = poseAt(m_model, &clip, double(frame) / fps);
            rescaled |= m_rig.isRescaled(pose);
            return m_rig.poses(pose);
        });
        m_output.warn(
            fmt::format("SMD cannot hold the times of keys; animations are sampled at {:g} frames a second.", fps));
        if (rescaled)
            m_output.warn(fmt::format("SMD cannot hold the scaling of bones in '{}'.", clip.name));
    }

    [[nodiscard]] std::string materialName(int material) const
    {
        if (m_source && material >= 0)
            return m_model.materials[material].name;
        const std::string name = material < 0 ? "default" : singleLine(m_model.materials[material].name);
        if (name.empty())
            return fmt::format("material{}", material);
        // The compilers would take these for a comment, a vertex or the end of the block.
        const bool misleads = name.find_first_of("/#;") == 0 || lowerCase(name) == "end" ||
                              (name.find_first_of("0123456789-") == 0 && std::ranges::count(name, ' ') >= 8);
        return misleads ? fmt::format("_{}", name) : name;
    }

    void writePiece(const FlattenedModel::Piece& piece)
    {
        const std::optional<Mesh> shaded =
            piece.mesh->find(attribute::normal) ? std::nullopt : std::optional(withGuessedNormals(*piece.mesh));
        const Mesh& mesh = shaded ? *shaded : *piece.mesh;
        const Attribute* normals = mesh.find(attribute::normal);
        std::vector<const Attribute*> uvSets = {mesh.find(attribute::texCoord)};
        while (m_hasExtraUvs && mesh.find(fmt::format("TEXCOORD_{}", uvSets.size())))
            uvSets.push_back(mesh.find(fmt::format("TEXCOORD_{}", uvSets.size())));
        std::vector<int> bones = m_rig.bonesOf(piece.node);
        if (m_source)
            std::iota(bones.begin(), bones.end(), 0);
        const bool skinned = piece.node >= 0 && m_model.nodes[piece.node].skin >= 0;
        const std::string name = materialName(piece.material) + "\r\n";
        if (name.size() - 2 >= 64)
            m_output.warn(
                fmt::format("the name of the material {} passes the compilers' limit of 63 bytes.", singleLine(name)));

        Stream& out = m_output.main();
        const auto putUv = [&](const Attribute* uvs, std::size_t vertex) {
            const glm::vec4 uv = valueOr(uvs, vertex, {0, 1, 0, 0});
            out.putNumber(uv.x);
            out.putRounded(1.0 - uv.y, 7);
        };
        std::vector<Link> links;
        for (const glm::uvec3& triangle : mesh.triangles) {
            out.put(name);
            for (int k = 0; k < 3; ++k) {
                const std::uint32_t vertex = m_output.wound(triangle)[k];
                roundLinks(skinned ? influencesOf(mesh, vertex) : std::span<const Influence>(), bones, links);
                out.print("{}", links[0].bone);
                out.putNumbers(toZUp(mesh.positions[vertex]));
                out.putNumbers(toZUp(valueOr(normals, vertex, {})));
                putUv(uvSets[0], vertex);
                putLinks(links, out);
                if (m_hasExtraUvs)
                    out.print(" {}", uvSets.size() - 1);
                for (std::size_t set = 1; set < uvSets.size(); ++set)
                    putUv(uvSets[set], vertex);
                out.put("\r\n");
            }
            m_output.step(m_flattened.counts.triangles);
        }
        m_load.vertices += double(mesh.positions.size());
    }

    void putLinks(const std::vector<Link>& links, Stream& out)
    {
        m_load.influences = std::max(m_load.influences, links.size());
        if (!m_hasLinkLists)
            return;
        out.print(" {}", links.size());
        for (const Link& link : links) {
            out.print(" {} {}.{:06}", link.bone, link.weight / wholeWeight, link.weight % wholeWeight);
            m_hasTinyWeights |= link.weight < wholeWeight / 20;
        }
    }

    void warnOfLimits()
    {
        m_load.triangles = double(m_flattened.counts.triangles);
        m_load.bones = m_bones.size();
        for (const std::string& passed : passedLimits(m_engine, m_load))
            m_output.warn(passed + ".");
        if (m_hasTinyWeights && m_engine == Engine::Source)
            m_output.warn("some weights are under 0.05, and Source's compiler drops those.");
    }

    const Model& m_model;
    Output& m_output;
    const SmdSource* m_source;
    const Rig m_rig;
    const std::vector<Bone>& m_bones;
    const FlattenedModel m_flattened;
    Engine m_engine;
    EngineLoad m_load;
    bool m_hasLinkLists = false;
    bool m_hasExtraUvs = false;
    bool m_hasTinyWeights = false;
};

} // namespace
} // namespace tessera::smd

void tessera::writeSmd(const Model& model, Output& output)
{
    // A model from SMD has only the textures that lay beside it, and may have further texture coordinates.
    const bool fromSmd = sourceAs<smd::SmdSource>(model) != nullptr;
    const auto holds = [](const Attribute& attribute) {
        return attribute.name == attribute::normal || attribute.name == attribute::texCoord;
    };
    const auto holdsAllUvs = [](const Attribute& attribute) {
        return attribute.name == attribute::normal || attribute.name.starts_with("TEXCOORD_");
    };
    warnOfLosses(model,
                 {.format = "SMD",
                  .holdsAttribute = fromSmd ? +holdsAllUvs : +holds,
                  .materialNames = true,
                  .materialLooks = fromSmd,
                  .rig = true,
                  .keepsSource = fromSmd},
                 output);
    smd::SmdWriter(model, output).write();
}
