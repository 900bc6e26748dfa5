#include "base/text.h"
#include "formats/engine.h"
#include "formats/flattened_model.h"
#include "formats/shaded_images.h"
#include "formats/smd/format.h"
#include "formats/smd/skeleton_writer.h"
#include "mesh/normals.h"
#include "mesh/vertices.h"

#include <algorithm>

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
        : m_model(model), m_output(output), m_source(sourceAs<SmdSource>(model)), m_edits(model, m_source),
          m_skeleton(m_edits, output), m_flattened(model, {.pose = &m_skeleton.rig().bind}),
          m_engine(output.options.engine.value_or(usualSmdEngine(model))), m_shaded(model, output)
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

        m_skeleton.writeMain(m_hasExtraUvs ? 3 : 1);
        if (!m_flattened.pieces.empty()) {
            m_output.main().put("triangles\r\n");
            for (const FlattenedModel::Piece& piece : m_flattened.pieces)
                writePiece(piece);
            m_output.main().put("end\r\n");
        }
        warnOfLimits();
        warnOfEditedMaterials();
        m_skeleton.writeAnimations();
    }

private:
    /// A material is known by the name of its image, so one with occlusion takes that of its shaded copy.
    std::string nameWithOcclusion(int material)
    {
        const std::string* file = m_shaded.fileOf(material);
        if (!file)
            return materialName(material);
        m_output.warn(
            fmt::format("the material {} is now {}, {}. Convert it for the engine.", materialName(material), *file,
                        m_model.materials[material].image < 0 ? "which is the occlusion alone, as it had no texture"
                                                              : "a copy of its texture with the occlusion"));
        return safeName(*file);
    }

    [[nodiscard]] std::string materialName(int material) const
    {
        const Material* before =
            material < 0 ? nullptr : asRead(m_edits.original.materials, m_edits.materials, material);
        if (before && before->name == m_model.materials[material].name)
            return before->name;
        const std::string name = material < 0 ? "default" : singleLine(m_model.materials[material].name);
        if (name.empty())
            return fmt::format("material{}", material);
        return safeName(name);
    }

    static std::string safeName(const std::string& name)
    {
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
        const std::vector<int> bones = m_skeleton.rig().bonesOf(piece.node);
        const bool skinned = piece.node >= 0 && m_model.nodes[piece.node].skin >= 0;
        const std::string name = nameWithOcclusion(piece.material) + "\r\n";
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
                    out.print(" {}", 2 * (uvSets.size() - 1));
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

    /// The materials of a model from SMD lose nothing only while they are the images that lie beside it.
    void warnOfEditedMaterials()
    {
        for (std::size_t index = 0; m_source && index < m_model.materials.size(); ++index) {
            const Material& material = m_model.materials[index];
            const Material* read = asRead(m_edits.original.materials, m_edits.materials, index);
            const Material before = read ? *read : Material();
            const bool keepsImage = m_edits.images.refersAlike(material.image, before.image) &&
                                    (material.image < 0 || m_edits.keepsBytes(material.image));
            if (!keepsImage || !haveSameMapping(material, before) || material.color != before.color ||
                material.roughness != before.roughness)
                m_output.warn(fmt::format("SMD cannot hold the changed look of the material {}; it has only its name.",
                                          singleLine(material.name)));
        }
    }

    void warnOfLimits()
    {
        m_load.triangles = double(m_flattened.counts.triangles);
        m_load.bones = m_skeleton.rig().bones.size();
        for (const std::string& passed : passedLimits(m_engine, m_load))
            m_output.warn(passed + ".");
        if (m_hasTinyWeights && m_engine == Engine::Source)
            m_output.warn("some weights are under 0.05, and Source's compiler drops those.");
    }

    const Model& m_model;
    Output& m_output;
    const SmdSource* m_source;
    const Edits m_edits;
    SkeletonWriter m_skeleton;
    const FlattenedModel m_flattened;
    Engine m_engine;
    ShadedImages m_shaded;
    EngineLoad m_load;
    bool m_hasLinkLists = false;
    bool m_hasExtraUvs = false;
    bool m_hasTinyWeights = false;
};

} // namespace
} // namespace tessera::smd

void tessera::writeSmd(const Model& model, Output& output)
{
    smd::SmdWriter(model, output).write();
}

tessera::Engine tessera::usualSmdEngine(const Model& model)
{
    const auto* source = sourceAs<smd::SmdSource>(model);
    return source && !source->hasLinkLists ? Engine::GoldSrc : Engine::Source;
}
