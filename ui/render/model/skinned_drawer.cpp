#include "render/model/skinned_drawer.h"

#include "render/model/model_material.h"

#include <algorithm>

namespace tessera::ui {
namespace {

const Deformation& deformationOf(const SkinnedItem& item)
{
    static const Deformation still;
    return item.instancing ? item.instancing->poses->front() : item.deformation ? *item.deformation : still;
}

bool isSkinned(const SkinnedItem& item)
{
    return item.mesh->influencesPerVertex > 0 && !deformationOf(item).bones.empty();
}

std::span<const glm::dmat4> bonesOf(const SkinnedItem& item)
{
    const Deformation& deformation = deformationOf(item);
    return isSkinned(item) ? std::span(deformation.bones) : std::span(&deformation.world, 1);
}

/// What moves most of the mesh.
const glm::dmat4& mainBoneOf(const SkinnedItem& item, const GpuModelMesh& mesh)
{
    const std::span<const glm::dmat4> bones = bonesOf(item);
    return bones[std::min(mesh.mainBone, bones.size() - 1)];
}

const Program& useLines(const PassContext& context, ProgramRecipe recipe, const Lines& lines, const GpuModelMesh& mesh)
{
    recipe.geometry = "lines.geom";
    recipe.fragment = {"lines.frag"};
    const Program& program = context.programs.use(recipe);
    mesh.bind(program);
    program.set("projection", context.projection);
    program.set("viewport", viewportSize());
    program.set("radius", lines.width / 2 * std::max(1.0F, float(context.frame.size.y) / 720));
    program.set("color", glm::vec3(lines.color) / 255.0F);
    program.set("opacity", lines.opacity);
    if (lines.onTop)
        glDisable(GL_DEPTH_TEST);
    return program;
}

void drawSides(const PassContext& context, const SkinnedItem& item, const GpuModelMesh& mesh)
{
    // A model whose file does not say may be open, or wound either way.
    const bool showsBacks = item.material.isDoubleSided.value_or(true) || context.pass == Pass::Shadow;
    const std::size_t instances = item.instancing ? item.instancing->instances->size() : 1;
    glFrontFace(glm::determinant(mainBoneOf(item, mesh)) < 0 ? GL_CW : GL_CCW);
    if (showsBacks && context.pass == Pass::Transparent) {
        // The far side first.
        glCullFace(GL_FRONT);
        mesh.draw(context, instances);
        glCullFace(GL_BACK);
    } else if (showsBacks) {
        glDisable(GL_CULL_FACE);
    }
    mesh.draw(context, instances);
}

} // namespace

void SkinnedDrawer::dropOrphans()
{
    m_meshes.dropOrphans();
    m_occlusion.dropOrphans();
    m_instancePoses.dropOrphans();
}

GpuModelMesh& SkinnedDrawer::uploaded(const SkinnedItem& item)
{
    return m_meshes.get(item.mesh, [&] { return GpuModelMesh(*item.mesh); });
}

double SkinnedDrawer::distanceOf(const PassContext& context, const SkinnedItem& item)
{
    if (item.instancing)
        return glm::length(glm::dvec3(context.toView * glm::dvec4(item.instancing->instances->front().centre, 1)));
    const GpuModelMesh& mesh = uploaded(item);
    return glm::length(glm::dvec3(context.toView * item.model * mainBoneOf(item, mesh) * glm::dvec4(mesh.centre, 1)));
}

void SkinnedDrawer::PoseTables::store(std::span<const Deformation> poses, const glm::dmat4& after)
{
    // Multiplied out in doubles, so that a model far from the origin does not shake.
    std::vector<float> values;
    const auto add = [&](const glm::dmat4& matrix) {
        const glm::mat4 rows = glm::transpose(after * matrix);
        for (int k = 0; k < 12; ++k)
            values.push_back(rows[k / 4][k % 4]);
    };
    for (const Deformation& pose : poses) {
        std::ranges::for_each(pose.bones, add);
        add(pose.world);
    }
    bones.store(values);

    const auto isUsed = [](float weight) { return weight != 0; };
    morphs = 0;
    for (const Deformation& pose : poses)
        morphs = std::max(morphs, std::size_t(std::ranges::count_if(pose.morphWeights, isUsed)));
    values.clear();
    for (const Deformation& pose : poses) {
        const std::size_t end = values.size() + 2 * morphs;
        for (std::size_t target = 0; target < pose.morphWeights.size(); ++target) {
            if (isUsed(pose.morphWeights[target]))
                values.insert(values.end(), {float(target), pose.morphWeights[target]});
        }
        values.resize(end);
    }
    morphWeights.store(values);
}

void SkinnedDrawer::setInstances(const PassContext& context, const Program& program, const SkinnedItem& item)
{
    const auto& [instances, poses, radius] = *item.instancing;
    if (context.pass == Pass::Transparent)
        upload(m_instances, GL_ARRAY_BUFFER, std::vector(instances->rbegin(), instances->rend()), GL_STREAM_DRAW);
    else
        upload(m_instances, GL_ARRAY_BUFFER, *instances, GL_STREAM_DRAW);
    for (const GLuint input : {location::placing, location::state}) {
        glEnableVertexAttribArray(input);
        glVertexAttribPointer(input, 4, GL_FLOAT, GL_FALSE, sizeof(ModelInstance),
                              bufferOffset((input - location::placing) * sizeof(glm::vec4)));
        glVertexAttribDivisor(input, 1);
    }
    program.set("view", glm::mat4(context.toView));
    program.set("instanceRadius", radius);
    program.set("lastPose", int(poses->size()) - 1);
    program.set("bonesOfPose", int(poses->front().bones.size()) + 1);
}

void SkinnedDrawer::setPose(const PassContext& context, const Program& program, const SkinnedItem& item)
{
    const auto tablesOfInstances = [&] {
        PoseTables made;
        made.store(*item.instancing->poses, glm::dmat4(1));
        return made;
    };
    if (item.instancing)
        setInstances(context, program, item);
    else
        m_pose.store({&deformationOf(item), 1}, context.toView * item.model);
    const PoseTables& tables =
        item.instancing ? m_instancePoses.get(item.instancing->poses, tablesOfInstances) : m_pose;
    tables.bones.bind(BonesUnit);
    tables.morphWeights.bind(MorphWeightsUnit);
    program.set("firstBone", isSkinned(item) ? 0 : int(deformationOf(item).bones.size()));
    program.set("targetCount", int(item.mesh->morphTargets.size()));
    program.set("bones", BonesUnit);
    program.set("morphWeights", MorphWeightsUnit);
    program.set("influenceCount", int(item.mesh->influencesPerVertex));
    program.set("morphCount", int(tables.morphs));
    program.set("vertexCount", int(item.mesh->positions.size()));
    program.set("weightedBone", item.weightedBone);
}

void SkinnedDrawer::setOcclusion(const Program& program, const SkinnedItem& item)
{
    for (const GLuint input : {location::openBefore, location::openAfter})
        glDisableVertexAttribArray(input);
    const auto& frames = item.occlusion.frames;
    if (!frames)
        return;
    const auto make = [&] {
        GlBuffer buffer;
        upload(buffer, GL_ARRAY_BUFFER, *frames);
        return buffer;
    };
    glBindBuffer(GL_ARRAY_BUFFER, m_occlusion.get(frames, make).name());
    const std::size_t vertices = item.mesh->positions.size();
    const auto before = std::size_t(item.occlusion.frame);
    for (const GLuint input : {location::openBefore, location::openAfter}) {
        const std::size_t frame = std::min(before + input - location::openBefore, frames->size() / vertices - 1);
        glEnableVertexAttribArray(input);
        glVertexAttribPointer(input, 1, GL_UNSIGNED_BYTE, GL_TRUE, 0, bufferOffset(frame * vertices));
    }
    program.set("openBlend", float(item.occlusion.frame - double(before)));
    program.set("bakeStrength", item.occlusion.strength);
}

void SkinnedDrawer::draw(const PassContext& context, const SkinnedItem& item)
{
    GpuModelMesh& mesh = uploaded(item);
    ProgramRecipe recipe{.vertex = "skinned.vert", .defines = {"MODEL"}};
    recipe.defineIf(isSkinned(item), "SKINNED");
    recipe.defineIf(!item.mesh->morphTargets.empty(), "MORPHED");
    recipe.defineIf(!item.mesh->polygonSizes.empty(), "POLYGONS");
    recipe.defineIf(item.instancing.has_value(), "INSTANCED");
    recipe.defineIf(item.vertexColors, "VERTEX_COLORS");
    recipe.defineIf(item.occlusion.frames != nullptr, "OCCLUDED");
    const Program& program =
        item.lines ? useLines(context, recipe, *item.lines, mesh) : useMaterial(context, recipe, item, mesh);
    setPose(context, program, item);
    setOcclusion(program, item);
    drawSides(context, item, mesh);
}

} // namespace tessera::ui
