#include "base/attribute_view.h"
#include "base/text.h"
#include "formats/engine_load.h"
#include "formats/shaded_images.h"
#include "formats/smd/format.h"
#include "formats/smd/lod_blocks.h"
#include "formats/smd/material_writer.h"
#include "formats/smd/script_writer.h"
#include "formats/smd/skeleton_writer.h"
#include "formats/smd/triangle_writer.h"
#include "formats/smd/vta_writer.h"
#include "model/counts.h"
#include "model/deformation.h"
#include "model/levels.h"

#include <tessera/inspect.h>

#include <algorithm>
#include <cfloat>

namespace tessera::smd {
namespace {

Engine chooseEngine(const Model& model, const WriteOptions& options)
{
    // A caller who kept several influences wants them written, whatever the input was.
    return options.engine.value_or(mostInfluences(model) > 1 ? Engine::Source : usualSmdEngine(model));
}

/// A mesh's morph targets, turned as a pose has turned the mesh.
std::vector<MorphTarget> placedTargets(const Mesh& mesh, const Deformation& deformation)
{
    std::vector<MorphTarget> targets = mesh.morphTargets;
    for (MorphTarget& target : targets) {
        for (Attribute& deltas : target.deltas) {
            const bool turns = deltas.name == attribute::normal;
            for (std::size_t vertex = 0;
                 (turns || deltas.name == attribute::position) && vertex < mesh.positions.size(); ++vertex) {
                const glm::dmat3 matrix = matrixAt(deformation, mesh, vertex);
                glm::vec3& delta = editAs<glm::vec3>(deltas)[vertex];
                delta = matrix * delta / (turns ? std::max(glm::length(matrix[0]), DBL_MIN) : 1);
            }
        }
    }
    return targets;
}

class SmdWriter {
public:
    SmdWriter(const Model& model, Output& output)
        : m_model(model), m_output(output), m_row(*findRow(output.path())), m_source(sourceAs<SmdSource>(model)),
          m_edits(model, m_source), m_engine(chooseEngine(model, output.options)),
          m_skeleton(m_edits, m_engine, output),
          m_flattened(model, {.pose = &m_skeleton.rig().bind, .keepsInfluences = true}, output.sideJob()),
          m_shaded(model, output)
    {
        // An SMD that was read has its script and its textures already.
        if (m_row.format.isScript || (!m_source && !m_flattened.pieces.empty()))
            m_materials.emplace(model, m_flattened, m_engine, output);
    }

    void write()
    {
        ScriptOutline outline{m_engine, m_output.path().filename().string()};
        Stream* reference = &m_output.main();
        if (m_row.format.isScript) {
            auto [stream, file] = m_output.addBeside("", ".smd");
            reference = &stream;
            outline.reference = file;
        }
        for (const FlattenedModel::PlacedMesh& piece : m_flattened.pieces)
            m_meshes.push_back(readyMesh(piece));
        writeReference(*reference, m_flattened, m_meshes);
        if (m_row.format.isScript)
            writeLevels(outline);
        writeFlexes(outline);
        const SubModel whole{.placements = shownPlacements(m_model),
                             .lodVertices = outline.lodBlocks.empty() ? 0 : verticesOfLevels(m_model, -1)};
        for (const Diagnostic& warning : checkForEngine(m_engine, m_model, {&whole, 1}).warnings)
            m_output.report(warning);
        const std::vector<std::string> files = m_skeleton.writeAnimations();
        for (std::size_t clip = 0; clip < files.size(); ++clip)
            outline.sequences.push_back(
                {m_model.clips[clip].name, files[clip].empty() ? outline.reference : files[clip]});
        if (m_materials)
            writeScript(std::move(outline));
        else
            warnOfEditedMaterials();
    }

private:
    /// With normals, and with its morph targets.
    const Mesh* readyMesh(const FlattenedModel::PlacedMesh& piece)
    {
        const Mesh& given = m_model.shapes[piece.shape].primitives[piece.primitive].mesh;
        const bool lacksTargets = piece.mesh->morphTargets.size() < given.morphTargets.size();
        if (!lacksTargets && piece.mesh->find(attribute::normal))
            return piece.mesh;
        Mesh mesh = *piece.mesh;
        if (lacksTargets)
            mesh.morphTargets = placedTargets(
                given, deformationOf(m_model, {piece.shape, piece.node, piece.instance}, m_skeleton.rig().bind));
        return &m_completed.emplace_back(withNormals(std::move(mesh)));
    }

    void writeReference(Stream& out, const FlattenedModel& flattened, std::span<const Mesh* const> meshes)
    {
        const bool hasExtraUvs = m_source && anyHas(flattened, "TEXCOORD_1");
        m_skeleton.writeMain(out, hasExtraUvs ? 3 : 1);
        if (flattened.pieces.empty())
            return;
        TriangleWriter triangles(out, m_output,
                                 {m_engine == Engine::Source || mostInfluences(m_model) > 1, hasExtraUvs},
                                 flattened.counts.triangles);
        out.put("triangles\r\n");
        for (std::size_t index = 0; index < meshes.size(); ++index) {
            const FlattenedModel::PlacedMesh& piece = flattened.pieces[index];
            const std::string name = nameOf(piece.material);
            if (name.size() >= 64)
                m_output.warn(
                    fmt::format("the name of the material {} passes the compilers' limit of 63 bytes.", name));
            triangles.write(*meshes[index], name, m_skeleton.rig().bonesOf(piece.node),
                            piece.node >= 0 && m_model.nodes[piece.node].skin >= 0);
        }
        out.put("end\r\n");
        triangles.warnOfTinyWeights(m_engine);
    }

    /// The compiler gives a level the flexes of the nearest vertices of the finest.
    void writeLevels(ScriptOutline& outline)
    {
        std::vector<LodBlock> blocks = lodBlocksOf(m_model, m_engine);
        if (blocks.empty() && countLevels(m_model) > 1)
            m_output.warn(m_engine == Engine::GoldSrc
                              ? "GoldSrc has no levels of detail, so the finest is written."
                              : "the levels of detail do not say when to switch, so only the finest is written.");
        for (LodBlock& block : blocks) {
            Model level = m_model;
            for (Node& node : level.nodes)
                node.shape = block.shapes.contains(node.shape) ? block.shapes[node.shape] : node.shape;
            const FlattenedModel flattened(level, {.pose = &m_skeleton.rig().bind, .keepsInfluences = true},
                                           m_output.sideJob());
            std::vector<const Mesh*> meshes;
            meshes.reserve(flattened.pieces.size());
            for (const FlattenedModel::PlacedMesh& piece : flattened.pieces)
                meshes.push_back(readyMesh(piece));
            auto [stream, file] = m_output.addBeside(fmt::format("_LOD{}", block.level), ".smd");
            writeReference(stream, flattened, meshes);
            block.replace(outline.reference, file);
        }
        outline.lodBlocks = textOf(blocks);
    }

    /// Targets of different shapes are one flex if they have one name, such as the lips' and the teeth's.
    [[nodiscard]] Flexes gatherFlexes() const
    {
        Flexes flexes;
        std::map<std::string, std::size_t> flexNamed;
        for (std::size_t index = 0; index < m_meshes.size(); ++index) {
            const std::size_t shape = m_flattened.pieces[index].shape;
            const std::vector<std::string> names = morphTargetNames(m_model.shapes[shape]);
            std::vector<int>& targets = flexes.meshes.emplace_back(FlexedMesh{m_meshes[index]}).targets;
            UniqueNames inShape;
            for (std::size_t target = 0; target < names.size(); ++target) {
                const std::string name = inShape.take(
                    singleLine(names[target]).empty() ? fmt::format("flex{}_{}", shape, target) : names[target]);
                const auto [entry, isNew] = flexNamed.try_emplace(name, flexes.names.size());
                if (isNew)
                    flexes.names.push_back(name);
                targets.resize(flexes.names.size(), -1);
                targets[entry->second] = int(target);
            }
        }
        for (FlexedMesh& mesh : flexes.meshes)
            mesh.targets.resize(flexes.names.size(), -1);
        return flexes;
    }

    void writeFlexes(ScriptOutline& outline)
    {
        const Flexes flexes = gatherFlexes();
        if (flexes.names.empty())
            return;
        if (m_engine == Engine::GoldSrc) {
            m_output.warn(fmt::format("GoldSrc cannot hold morph targets ({}).", listNames(flexes.names)));
            return;
        }
        auto [stream, file] = m_output.addBeside("", ".vta");
        writeVta(stream, m_skeleton.rig().bones, flexes, m_output.sideJob());
        outline.flexFile = file;
        outline.flexes = flexes.names;
    }

    void writeScript(ScriptOutline outline)
    {
        outline.materialFolder = m_materials->folder();
        outline.maskedTextures = m_materials->masked();
        const std::string script = makeScript(outline, m_output);
        const std::filesystem::path file = std::filesystem::path(m_output.path()).replace_extension(".qc");
        // People edit their scripts, and nobody has asked for this one to be replaced.
        if (std::error_code ignored; m_row.format.isScript)
            m_output.main().put(script);
        else if (!std::filesystem::exists(file, ignored) || hasBytes(file, script))
            m_output.copyBelow(file.filename(), script);
        else
            m_output.warn(fmt::format("{} is there already, and is left as it is. Remove it to get a new one.",
                                      file.filename().string()));
    }

    std::string nameOf(int material)
    {
        // A texture that was not found may still be known to the engine by its name.
        const bool isOnlyAName = usualEngine(m_model) && material >= 0 &&
                                 !m_model.materials[material].baseColorMap.image &&
                                 !m_model.materials[material].bakedOcclusionMap.image;
        return m_materials && !isOnlyAName ? m_materials->nameOf(material) : nameWithOcclusion(material);
    }

    /// A material is known by the name of its image, so one with occlusion takes that of its shaded copy.
    std::string nameWithOcclusion(int material)
    {
        const std::string* file = m_shaded.fileOf(material);
        if (!file)
            return materialName(material);
        m_output.warn(fmt::format(
            "the material {} is now {}, {}. Convert it for the engine.", materialName(material), *file,
            !m_model.materials[material].baseColorMap.image ? "which is the occlusion alone, as it had no texture"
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
        return name.empty() ? fmt::format("material{}", material) : safeName(name);
    }

    static std::string safeName(const std::string& name)
    {
        // The compilers would take these for a comment, a vertex or the end of the block.
        const bool misleads = name.find_first_of("/#;") == 0 || lowerCase(name) == "end" ||
                              (name.find_first_of("0123456789-") == 0 && std::ranges::count(name, ' ') >= 8);
        return misleads ? fmt::format("_{}", name) : name;
    }

    /// The materials of a model from SMD lose nothing only while they are the images that lie beside it.
    void warnOfEditedMaterials()
    {
        for (std::size_t index = 0; m_source && index < m_model.materials.size(); ++index) {
            const Material& material = m_model.materials[index];
            const Material* read = asRead(m_edits.original.materials, m_edits.materials, index);
            const Material before = read ? *read : Material();
            if (material.baseColorMap != before.baseColorMap || material.color != before.color ||
                material.roughness != before.roughness || material.normalMap != before.normalMap ||
                material.isDoubleSided != before.isDoubleSided)
                m_output.warn(fmt::format("SMD cannot hold the changed look of the material {}; it has only its name.",
                                          singleLine(material.name)));
        }
    }

    const Model& m_model;
    Output& m_output;
    const FormatRow& m_row;
    const SmdSource* m_source;
    const Edits m_edits;
    const Engine m_engine;
    SkeletonWriter m_skeleton;
    const FlattenedModel m_flattened;
    ShadedImages m_shaded;
    std::optional<MaterialWriter> m_materials;
    /// For each piece. Those that had to be changed are in m_completed.
    std::vector<const Mesh*> m_meshes;
    std::list<Mesh> m_completed;
};

} // namespace
} // namespace tessera::smd

void tessera::writeSmd(const Model& model, Output& output)
{
    smd::SmdWriter(model, output).write();
}

tessera::Engine tessera::usualSmdEngine(const Model& model)
{
    return usualEngine(model).value_or(Engine::Source);
}
