#include "base/text.h"
#include "formats/edits.h"
#include "formats/engine_load.h"
#include "formats/smd/format.h"
#include "formats/smd/lod_blocks.h"
#include "formats/smd/qc/lod_edits.h"
#include "formats/smd/qc/source.h"
#include "formats/smd/skeleton_writer.h"
#include "formats/smd/triangle_writer.h"
#include "formats/smd/vta_writer.h"
#include "model/counts.h"

#include <algorithm>
#include <numeric>

namespace tessera::qc {
namespace {

/// Writes a copy of a script's tree, in which the references that have changed are new, with their flexes.
class TreeWriter {
public:
    TreeWriter(const Model& model, const QcSource& source, Output& output)
        : m_model(model), m_source(source), m_tree(source.tree), m_output(output), m_edits(model, &source),
          m_engine(output.options.engine.value_or(*source.engine)), m_rewrites(m_tree.rewrites),
          m_isWritten(m_tree.files.size())
    {
    }

    void write()
    {
        if (m_output.options.scale != 1)
            throw OptionError(
                "A script's animations are copied as they are, so it cannot be scaled. Give it a $scale line.");
        const std::filesystem::path script = placeOf(0).replace_filename(m_output.path().filename());
        m_output.moveMain(script);
        for (std::size_t file = 1; file < m_tree.files.size(); ++file)
            m_takenPlaces.insert(lowerCase(placeOf(file).string()));
        if (!m_takenPlaces.insert(lowerCase(script.string())).second)
            throw OptionError(m_output.path().string() + ": the script includes a file of that name. Choose another.");

        writeLevels();
        for (std::size_t entry = 0; entry < m_source.references.size(); ++entry) {
            if (const int shape = m_edits.shapes.itemOf[entry]; shape >= 0 && hasChanged(m_model.shapes[shape], entry))
                writeReference(m_model.shapes[shape], m_source.references[entry]);
        }

        m_output.main().put(rewritten(0));
        for (std::size_t file = 1; file < m_tree.files.size(); ++file) {
            if (m_tree.files[file].bytes && !m_isWritten[file])
                m_output.copyBelow(placeOf(file), rewritten(file));
        }
        warnOfTheResult();
    }

private:
    [[nodiscard]] std::filesystem::path placeOf(std::size_t file) const
    {
        return m_tree.files[file].place.lexically_relative(m_tree.root);
    }

    [[nodiscard]] std::string nameOfMaterial(const Primitive& primitive) const
    {
        const std::string name = primitive.material < 0 ? "" : singleLine(m_model.materials[primitive.material].name);
        return name.empty() ? "default" : name;
    }

    [[nodiscard]] bool hasChanged(const Shape& shape, std::size_t entry) const
    {
        const auto isAlike = [&](const Primitive& now, const Primitive& then) {
            return now.mesh == then.mesh &&
                   nameOfMaterial(now) == singleLine(m_source.original.materials[then.material].name);
        };
        return m_output.options.flipWinding ||
               !std::ranges::equal(shape.primitives, m_source.shapesAsRead[entry].primitives, isAlike);
    }

    Stream& replace(std::size_t file)
    {
        m_isWritten[file] = true;
        return m_output.addBelow(placeOf(file));
    }

    /// A place beside a file of the tree that no other has.
    std::filesystem::path takePlaceBeside(std::size_t file, const std::string& suffix)
    {
        for (int tries = 1;; ++tries) {
            std::filesystem::path place = placeOf(file);
            place.replace_filename(place.stem() += suffix + (tries > 1 ? fmt::format("_{}.smd", tries) : ".smd"));
            if (m_takenPlaces.insert(lowerCase(place.string())).second)
                return place;
        }
    }

    [[nodiscard]] std::string nameInCopy(const Token& name) const
    {
        const auto rewrite = std::ranges::find_if(m_rewrites, [&](const Tree::Rewrite& other) {
            return other.spot.file == name.spot.file && other.spot.begin == name.spot.begin;
        });
        return rewrite == m_rewrites.end() ? name.text : rewrite->text;
    }

    void writeLevels()
    {
        std::vector<smd::LodBlock> blocks = smd::lodBlocksOf(m_model, m_engine);
        const std::filesystem::path folder =
            (m_tree.files[0].place.parent_path() / m_source.lodPlace.folder).lexically_normal();
        for (smd::LodBlock& block : blocks) {
            for (const auto& [finest, coarser] : block.shapes) {
                if (m_edits.shapes.entryOf[finest] < 0)
                    continue;
                const Reference& reference = m_source.references[m_edits.shapes.entryOf[finest]];
                const std::filesystem::path place = takePlaceBeside(reference.file, fmt::format("_LOD{}", block.level));
                writeMesh(m_output.addBelow(place), m_model.shapes[coarser], reference);
                block.replace(nameInCopy(reference.name),
                              (m_tree.root / place).lexically_relative(folder).generic_string(), reference.isReversed);
            }
        }
        m_lodEdits = lodEdits(m_tree, m_source.lodPlace, blocks);
        if (!blocks.empty() && !m_source.lodPlace.blocks.empty())
            m_output.advise("the script's own $lod blocks are now comments. Copy their other rules into the new ones.");
    }

    [[nodiscard]] bool isCommentedOut(const Spot& spot) const
    {
        return std::ranges::any_of(m_lodEdits, [&](const TextEdit& edit) {
            return edit.spot.file == spot.file && edit.spot.begin <= spot.begin && spot.begin < edit.spot.end;
        });
    }

    /// Returns the meshes as they are written.
    std::vector<Mesh> writeMesh(Stream& out, const Shape& shape, const Reference& reference)
    {
        std::vector<Mesh> meshes;
        smd::TriangleWriter::Columns layout{reference.hasLinkLists || m_engine == Engine::Source, false,
                                            reference.isReversed};
        for (const Primitive& primitive : shape.primitives) {
            const Mesh& mesh = meshes.emplace_back(smd::withNormals(primitive.mesh));
            requireOwnBones(mesh, reference, shape.name);
            layout.hasLinkLists |= mesh.influencesPerVertex > 1;
            layout.hasExtraUvs |= mesh.find("TEXCOORD_1") != nullptr;
        }

        smd::writeSkeleton(out, layout.hasExtraUvs ? 3 : 1, reference.bones, reference.motion.firstTime,
                           reference.motion.frames, [&](std::size_t frame) { return reference.motion.at(frame); });
        out.put("triangles\r\n");
        smd::TriangleWriter triangles(out, m_output, layout, countMeshes(m_model).triangles);
        for (std::size_t index = 0; index < meshes.size(); ++index)
            triangles.write(meshes[index], nameOfMaterial(shape.primitives[index]), reference.boneInFile, true);
        out.put("end\r\n");
        triangles.warnOfTinyWeights(m_engine);
        return meshes;
    }

    void writeReference(const Shape& shape, const Reference& reference)
    {
        const std::vector<Mesh> meshes = writeMesh(replace(reference.file), shape, reference);
        for (const Reference::Flexes& flexes : reference.flexes)
            writeFlexes(shape, meshes, reference, flexes);
        keepCoarseCopy(reference);
    }

    static void requireOwnBones(const Mesh& mesh, const Reference& reference, const std::string& name)
    {
        const auto isInFile = [&](const Influence& influence) {
            return influence.weight == 0 ||
                   (influence.bone < reference.boneInFile.size() && reference.boneInFile[influence.bone] >= 0);
        };
        if (!std::ranges::all_of(mesh.influences, isInFile) || (mesh.influences.empty() && !mesh.triangles.empty()))
            throw OptionError(name +
                              " no longer follows the bones of its file. Reset Model::source to write a new script.");
    }

    /// Each frame keeps its number, as the script names it by that.
    void writeFlexes(const Shape& shape, std::span<const Mesh> meshes, const Reference& reference,
                     const Reference::Flexes& inFile)
    {
        std::vector<std::string> names = morphTargetNames(shape);
        names.resize(inFile.firstTarget + inFile.targets);
        smd::Flexes flexes{
            {names.begin() + std::ptrdiff_t(inFile.firstTarget), names.end()}, {}, inFile.firstTime, reference.scale};
        std::vector<int> targets(inFile.targets);
        std::iota(targets.begin(), targets.end(), int(inFile.firstTarget));
        for (const Mesh& mesh : meshes)
            flexes.meshes.push_back({&mesh, targets});
        smd::writeVta(replace(inFile.file), reference.bones, flexes, m_output.sideJob());
    }

    /// For the lines that also use a reference as a collision mesh or a level of detail.
    void keepCoarseCopy(const Reference& reference)
    {
        std::vector<Token> uses = reference.coarseUses;
        std::erase_if(uses, [&](const Token& use) { return isCommentedOut(use.spot); });
        if (uses.empty())
            return;
        const std::filesystem::path place = takePlaceBeside(reference.file, "_coarse");
        m_output.copyBelow(place, *m_tree.files[reference.file].bytes);
        for (const Token& use : uses) {
            const std::string name = nameInCopy(use);
            std::erase_if(m_rewrites, [&](const Tree::Rewrite& other) {
                return other.spot.file == use.spot.file && other.spot.begin == use.spot.begin;
            });
            m_rewrites.push_back({use.spot, name.substr(0, name.find_last_of("/\\") + 1) + place.filename().string()});
        }
    }

    std::string rewritten(std::size_t file)
    {
        std::map<std::size_t, TextEdit, std::greater<>> lastFirst;
        for (const TextEdit& edit : m_lodEdits) {
            if (edit.spot.file == file)
                lastFirst[edit.spot.begin] = edit;
        }
        for (const Tree::Rewrite& rewrite : m_rewrites) {
            if (rewrite.spot.file != file || isCommentedOut(rewrite.spot))
                continue;
            const std::string included = file == 0 ? "" : " of " + m_tree.files[file].path.filename().string();
            const std::string place = fmt::format("line {}{}", rewrite.spot.line, included);
            if (rewrite.spot.isInMacro || rewrite.text.find('"') != std::string::npos) {
                m_output.warn(
                    fmt::format("on {}, a macro names a file that should now be {}. Change that before compiling.",
                                place, rewrite.text));
            } else {
                m_output.warn(fmt::format("{} now names {}.", place, rewrite.text));
                lastFirst[rewrite.spot.begin] = {rewrite.spot, '"' + rewrite.text + '"'};
            }
        }
        std::string text = *m_tree.files[file].bytes;
        for (const auto& [begin, edit] : lastFirst)
            text.replace(begin, edit.spot.end - begin, edit.text);
        return text;
    }

    [[nodiscard]] bool hasOtherEdits() const
    {
        // Levels of detail come after the nodes and shapes that were read.
        const std::span nodes(m_model.nodes.begin(), std::ranges::find_if(m_model.nodes, [](const Node& node) {
                                  return node.lod.has_value();
                              }));
        const auto isKept = [&](const Matching& list) {
            return nodes.size() == m_model.nodes.size()
                       ? list.isIdentity()
                       : std::ranges::is_sorted(list.itemOf) && std::ranges::count(list.itemOf, -1) == 0;
        };
        bool isAsRead =
            isKept(m_edits.shapes) && isKept(m_edits.nodes) && m_edits.clips.isIdentity() && m_edits.skins.isIdentity();
        for (std::size_t clip = 0; isAsRead && clip < m_model.clips.size(); ++clip)
            isAsRead = m_edits.keepsChannels(clip) && m_model.clips[clip].name == m_edits.original.clips[clip].name;
        const auto baseColor = &Material::baseColorMap;
        isAsRead =
            isAsRead && std::ranges::equal(m_model.materials, m_edits.original.materials, {}, baseColor, baseColor);
        const auto isAlike = [](const Node& now, const Node& then) {
            return now.name == then.name && haveSameTransform(now, then);
        };
        return !isAsRead || !std::ranges::equal(nodes, m_edits.original.nodes, isAlike);
    }

    void warnOfTheResult()
    {
        if (hasOtherEdits())
            m_output.warn("only changes to its meshes are written. Those to nodes, clips, images and the list of "
                          "shapes are left out.");
        if (m_engine == Engine::GoldSrc && !m_source.missingTextures.empty())
            m_output.report(Diagnostic(DiagnosticCode::MissingFile, fmt::format("it will not compile without {}.",
                                                                                listNames(m_source.missingTextures)))
                                .withAdvice("Name their folder with {}.", {OptionId::TexturePaths}));
        for (const Diagnostic& warning :
             checkForEngine(m_engine, m_model, subModelsOf(m_model, *m_source.format)).warnings)
            m_output.report(warning);
    }

    const Model& m_model;
    const QcSource& m_source;
    const Tree& m_tree;
    Output& m_output;
    const Edits m_edits;
    const Engine m_engine;
    std::vector<Tree::Rewrite> m_rewrites;
    std::vector<TextEdit> m_lodEdits;
    /// For each file of the tree.
    std::vector<bool> m_isWritten;
    /// In lower case.
    std::set<std::string> m_takenPlaces;
};

} // namespace
} // namespace tessera::qc

void tessera::writeQc(const Model& model, Output& output)
{
    if (const auto* source = sourceAs<qc::QcSource>(model))
        qc::TreeWriter(model, *source, output).write();
    else
        writeSmd(model, output);
}
