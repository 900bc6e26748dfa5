#include "base/files.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "formats/smd/format.h"
#include "formats/smd/names.h"
#include "formats/smd/qc/clips.h"
#include "formats/smd/qc/materials.h"
#include "formats/smd/qc/source.h"
#include "formats/smd/vta.h"
#include "model/counts.h"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

namespace tessera::qc {
namespace {

/// But for what the digits of two exports differ by.
bool bindAlike(const Skin& a, const Skin& b)
{
    return std::ranges::equal(a.inverseBindMatrices, b.inverseBindMatrices,
                              [](const glm::dmat4& one, const glm::dmat4& other) {
                                  const glm::dmat4 apart = one - other;
                                  return glm::length(apart[0]) + glm::length(apart[1]) + glm::length(apart[2]) < 1e-4 &&
                                         glm::length(apart[3]) < 1e-3;
                              });
}

/// Puts the files of a script together into one model, with one skeleton, and a shape for each reference.
class Assembler {
public:
    explicit Assembler(Input& input)
        : m_input(input), m_model(input.result.model), m_tree(input), m_script(parseScript(m_tree))
    {
    }

    std::shared_ptr<QcSource> run()
    {
        parseFiles();
        m_source->engine = guessEngine();
        mergeSkeletons();
        smd::addSkeleton(m_model, m_skeleton.bones, m_skeleton.motion.at(0));
        addPlacing();
        Materials materials(m_tree, m_script, *m_source->engine);
        smd::UniqueNames groupNames;
        for (const Group& group : m_script.groups)
            addGroup(group, groupNames, materials);
        m_source->missingTextures = materials.finish();
        noteCoarseMeshes();
        m_model.clips = makeClips(m_script, m_files, m_skeleton, m_tree);
        if (!m_script.otherCommands.empty())
            m_source->beyondModel.push_back("the script's " +
                                            listNames({m_script.otherCommands.begin(), m_script.otherCommands.end()}));
        if (!m_script.sequences.empty())
            m_source->beyondModel.emplace_back("the sequences' events, activities and rules of blending");
        m_source->lodPlace = m_script.lodPlace;
        m_source->tree = m_tree.finish();
        return m_source;
    }

private:
    /// References first, and then whatever else has a skeleton.
    void parseFiles()
    {
        for (const Group& group : m_script.groups) {
            for (const Body& body : group.bodies) {
                if (body.reference)
                    m_skeletonFiles.push_back(body.reference->file);
            }
        }
        std::vector<std::size_t> files = m_skeletonFiles;
        for (const Sequence& sequence : m_script.sequences)
            std::ranges::transform(sequence.animations, std::back_inserter(files), &Animation::file);
        files.insert(files.end(), m_script.animationFiles.begin(), m_script.animationFiles.end());
        if (files.empty())
            m_input.fail("", "the script names no mesh and no animation. Open the QC that includes it.");
        // A library of animations has no reference.
        if (m_skeletonFiles.empty())
            m_skeletonFiles.push_back(files[0]);
        for (const Script::Replacement& replacement : m_script.lods)
            files.push_back(replacement.lod.file);
        std::ranges::transform(m_script.collisionMeshes, std::back_inserter(files), &Mention::file);
        const std::set<std::size_t> bound(m_skeletonFiles.begin(), m_skeletonFiles.end());
        for (std::size_t index = 0; index < files.size(); ++index) {
            checkpoint(m_input.job, double(index) / double(files.size()));
            if (!m_files.contains(files[index]))
                parseFile(files[index], bound.contains(files[index]));
        }
    }

    void parseFile(std::size_t file, bool hasBindPose)
    {
        smd::Parsed& parsed = m_files[file] = m_tree.read(file, [&](Input& input) {
            smd::Parsed read = smd::parse(input);
            if (hasBindPose)
                smd::completeFirstFrame(input, read.source);
            return read;
        });
        m_bonesAsWritten[file] = parsed.source.bones;
        for (smd::Bone& bone : parsed.source.bones) {
            if (const auto renamed = m_script.renamedBones.find(bone.name); renamed != m_script.renamedBones.end())
                bone.name = renamed->second;
        }
    }

    [[nodiscard]] Engine guessEngine() const
    {
        const auto isBmp = [](const std::string& material) { return lowerExtension(os::pathOf(material)) == ".bmp"; };
        const auto hasOnlyBmps = [&](std::size_t file) {
            return std::ranges::all_of(m_files.at(file).materials, isBmp);
        };
        const bool suitsGoldSrc = !m_script.textureFolders.empty() || std::ranges::all_of(m_skeletonFiles, hasOnlyBmps);
        return suitsGoldSrc && !m_script.hasSourceCommands ? Engine::GoldSrc : Engine::Source;
    }

    /// GoldSrc's compiler reads each frame of a reference over the one before.
    [[nodiscard]] std::vector<smd::BonePose> bindPoseOf(const smd::SmdSource& source) const
    {
        return source.motion.at(m_source->engine == Engine::GoldSrc ? source.motion.frames - 1 : 0);
    }

    /// Bones are one if they have one name. The first file that has a bone says where it rests.
    void mergeSkeletons()
    {
        m_skeleton.motion.frames = 1;
        for (const std::size_t file : m_skeletonFiles) {
            const smd::SmdSource& source = m_files.at(file).source;
            const std::vector<smd::BonePose> bind = bindPoseOf(source);
            std::vector<int>& merged = m_mergedBones[file] = smd::matchNames(source.bones, m_skeleton.bones);
            std::vector<std::size_t> added;
            for (std::size_t bone = 0; bone < merged.size(); ++bone) {
                if (merged[bone] < 0) {
                    merged[bone] = int(m_skeleton.bones.size() + added.size());
                    added.push_back(bone);
                }
            }
            for (const std::size_t bone : added) {
                const auto& [name, parent] = source.bones[bone];
                m_skeleton.bones.push_back({name, parent < 0 ? -1 : merged[parent]});
                m_skeleton.motion.keys.push_back({{0, bind[bone]}});
            }
            if (m_skeleton.bones.size() > maxBones)
                throw LimitError(m_input.path.string() +
                                 ": its references pass the limit of 4,096 bones. Export fewer.");
        }
    }

    /// As a node above the bones, so that the meshes keep the numbers of their files.
    void addPlacing()
    {
        const glm::dmat4 placing = zUpToYUp * placingOf(m_script) * glm::transpose(zUpToYUp);
        if (placing == glm::dmat4(1) && m_script.scale == 1)
            return;
        for (Node& node : m_model.nodes)
            node.parent = node.parent < 0 ? int(m_model.nodes.size()) : node.parent;
        m_model.nodes.push_back({.name = "origin",
                                 .translation = glm::dvec3(placing[3]) * m_script.scale,
                                 .rotation = glm::quat_cast(placing),
                                 .scale = glm::dvec3(m_script.scale)});
    }

    /// A reference may have been exported in another pose than the first, and then needs a skin of its own.
    int skinFor(const Body& body)
    {
        const smd::SmdSource& source = m_files.at(body.reference->file).source;
        Model alone;
        smd::addSkeleton(alone, source.bones, bindPoseOf(source));
        const glm::dmat4 scaling = glm::scale(glm::dmat4(1), glm::dvec3(body.scale / m_script.scale));
        Skin skin = m_model.skins[0];
        for (std::size_t bone = 0; bone < source.bones.size(); ++bone)
            skin.inverseBindMatrices[m_mergedBones[body.reference->file][bone]] =
                scaling * alone.skins[0].inverseBindMatrices[bone];
        const auto alike =
            std::ranges::find_if(m_model.skins, [&](const Skin& other) { return bindAlike(skin, other); });
        if (alike != m_model.skins.end())
            return int(alike - m_model.skins.begin());
        m_model.skins.push_back(std::move(skin));
        return int(m_model.skins.size()) - 1;
    }

    void addGroup(const Group& group, smd::UniqueNames& groupNames, Materials& materials)
    {
        const bool isChoice = group.bodies.size() > 1;
        std::string name = group.name.empty() ? "group" : group.name;
        std::ranges::replace(name, '=', '_');
        BodyGroup listed{isChoice ? groupNames.take(name) : name};
        smd::UniqueNames choiceNames;
        for (const Body& body : group.bodies) {
            checkpoint(withoutProgress(m_input.job), 0);
            BodyGroup::Choice& choice = listed.choices.emplace_back(BodyGroup::Choice{
                choiceNames.take(body.reference ? m_tree.pathOf(body.reference->file).stem().string() : "blank")});
            if (!body.reference || m_files.at(body.reference->file).materials.empty())
                continue;
            choice.node = int(m_model.nodes.size());
            m_model.nodes.push_back({.name = isChoice ? listed.name + "/" + choice.name : choice.name,
                                     .shape = shapeFor(body, materials),
                                     .skin = skinFor(body),
                                     .visible = listed.choices.size() == 1});
        }
        if (isChoice)
            m_source->bodyGroups.push_back(std::move(listed));
    }

    int shapeFor(const Body& body, Materials& materials)
    {
        const auto [entry, isNew] = m_shapeOf.try_emplace(body.reference->file, m_model.shapes.size());
        if (isNew)
            addShape(body, materials);
        if (m_source->references[entry->second].isReversed != body.isReversed)
            m_tree.warn(body.reference->name.spot,
                        "this mesh is used both reversed and not. It is shown and converted as it is first used.");
        for (const FlexFile& flexFile : body.flexFiles)
            addFlexFile(flexFile, entry->second);
        return int(entry->second);
    }

    void addShape(const Body& body, Materials& materials)
    {
        const std::size_t file = body.reference->file;
        const smd::Parsed& parsed = m_files.at(file);
        const std::vector<int>& merged = m_mergedBones[file];
        Shape& shape = m_model.shapes.emplace_back(Shape{m_tree.pathOf(file).stem().string()});
        for (std::size_t index = 0; index < parsed.meshes.size(); ++index) {
            Mesh mesh = parsed.meshes[index];
            m_input.countTriangles(mesh.triangles.size());
            for (Influence& influence : mesh.influences)
                influence.bone = std::uint32_t(merged[influence.bone]);
            normalizeInfluences(mesh);
            for (glm::uvec3& triangle : mesh.triangles)
                triangle = body.isReversed ? glm::uvec3(triangle.x, triangle.z, triangle.y) : triangle;
            shape.primitives.push_back({std::move(mesh), materials.indexOf(parsed.materials[index], file)});
        }
        std::vector<int> boneInFile(m_skeleton.bones.size(), -1);
        for (std::size_t bone = 0; bone < merged.size(); ++bone)
            boneInFile[merged[bone]] = int(bone);
        m_source->references.push_back({file, m_bonesAsWritten[file], parsed.source.motion, std::move(boneInFile),
                                        parsed.source.hasLinkLists, body.scale, body.isReversed});
        m_source->references.back().name = body.reference->name;
    }

    void addFlexFile(const FlexFile& flexFile, std::size_t index)
    {
        const auto [user, isNew] = m_flexedShapeOf.try_emplace(flexFile.vta.file, index);
        if (user->second != index)
            m_tree.warn(flexFile.vta.name.spot,
                        fmt::format("{} serves a second model. The compiler fits it to the first only, "
                                    "so give each its own.",
                                    excerpt(flexFile.vta.name.text)));
        if (!isNew)
            return;
        Shape& shape = m_model.shapes[index];
        Reference& reference = m_source->references[index];
        reference.flexes.push_back(m_tree.read(flexFile.vta.file, [&](Input& input) {
            smd::VertexAnimation animation = smd::parseVta(input);
            for (const auto& [time, name] : flexFile.names) {
                // The compiler counts from the file's first frame.
                if (time < 0 || std::size_t(time) >= animation.frames.size())
                    m_tree.warn(flexFile.vta.name.spot,
                                fmt::format("the flex {} is frame {}, which the file does not have.", name, time));
                else
                    animation.frames[time].name = name;
            }
            const std::size_t firstTarget = morphTargetCount(shape);
            smd::addFlexes(input, shape, animation, reference.scale);
            return Reference::Flexes{flexFile.vta.file, animation.firstTime, firstTarget, animation.frames.size() - 1};
        }));
        m_source->hasFlexes = true;
    }

    void noteCoarseMeshes()
    {
        m_source->lodVertices.resize(m_model.shapes.size());
        std::vector<Mention> coarse = m_script.collisionMeshes;
        for (const auto& [reference, lod] : m_script.lods) {
            coarse.push_back(lod);
            const auto shape = m_shapeOf.find(reference);
            for (std::size_t k = 0; shape != m_shapeOf.end() && k < m_files.at(lod.file).meshes.size(); ++k)
                m_source->lodVertices[shape->second] += double(m_files.at(lod.file).meshes[k].positions.size());
        }
        for (const Mention& mention : coarse) {
            if (const auto shape = m_shapeOf.find(mention.file); shape != m_shapeOf.end())
                m_source->references[shape->second].coarseUses.push_back(mention.name);
        }
    }

    Input& m_input;
    Model& m_model;
    SourceTree m_tree;
    const Script m_script;
    std::shared_ptr<QcSource> m_source = std::make_shared<QcSource>();
    ParsedFiles m_files;
    /// Those whose bones make up the model's.
    std::vector<std::size_t> m_skeletonFiles;
    smd::SmdSource m_skeleton;
    // The rest are by file of the tree.
    std::map<std::size_t, std::vector<smd::Bone>> m_bonesAsWritten;
    /// For each of the file's bones, the model's.
    std::map<std::size_t, std::vector<int>> m_mergedBones;
    std::map<std::size_t, std::size_t> m_shapeOf;
    std::map<std::size_t, std::size_t> m_flexedShapeOf;
};

} // namespace
} // namespace tessera::qc

void tessera::readQc(Input& input)
{
    input.source = qc::Assembler(input).run();
}
