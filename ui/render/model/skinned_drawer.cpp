#include "render/model/skinned_drawer.h"

#include "render/model/model_material.h"

#include <algorithm>

namespace tessera::ui {
namespace {

const Deformation& deformationOf(const SkinnedItem& item)
{
    static const Deformation still;
    return item.deformation ? *item.deformation : still;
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
    glFrontFace(glm::determinant(mainBoneOf(item, mesh)) < 0 ? GL_CW : GL_CCW);
    if (showsBacks && context.pass == Pass::Transparent) {
        // The far side first.
        glCullFace(GL_FRONT);
        mesh.draw(context);
        glCullFace(GL_BACK);
    } else if (showsBacks) {
        glDisable(GL_CULL_FACE);
    }
    mesh.draw(context);
}

} // namespace

void SkinnedDrawer::dropOrphans()
{
    m_meshes.dropOrphans();
    m_occlusion.dropOrphans();
}

GpuModelMesh& SkinnedDrawer::uploaded(const SkinnedItem& item)
{
    return m_meshes.get(item.mesh, [&] { return GpuModelMesh(*item.mesh); });
}

double SkinnedDrawer::distanceOf(const PassContext& context, const SkinnedItem& item)
{
    const GpuModelMesh& mesh = uploaded(item);
    return glm::length(glm::dvec3(context.toView * item.model * mainBoneOf(item, mesh) * glm::dvec4(mesh.centre, 1)));
}

void SkinnedDrawer::setPose(const PassContext& context, const Program& program, const SkinnedItem& item)
{
    // Multiplied out in doubles, so that a model far from the origin does not shake.
    std::vector<float> values;
    for (const glm::dmat4& bone : bonesOf(item)) {
        const glm::mat4 rows = glm::transpose(context.toView * item.model * bone);
        for (int k = 0; k < 12; ++k)
            values.push_back(rows[k / 4][k % 4]);
    }
    m_bones.store(values);
    values.clear();
    const std::vector<float>& weights = deformationOf(item).morphWeights;
    for (std::size_t target = 0; target < std::min(weights.size(), item.mesh->morphTargets.size()); ++target) {
        if (weights[target] != 0)
            values.insert(values.end(), {float(target), weights[target]});
    }
    m_morphWeights.store(values);
    m_bones.bind(BonesUnit);
    m_morphWeights.bind(MorphWeightsUnit);
    program.set("bones", BonesUnit);
    program.set("morphWeights", MorphWeightsUnit);
    program.set("influenceCount", int(item.mesh->influencesPerVertex));
    program.set("morphCount", int(values.size() / 2));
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
    recipe.defineIf(item.vertexColors, "VERTEX_COLORS");
    recipe.defineIf(item.occlusion.frames != nullptr, "OCCLUDED");
    const Program& program =
        item.lines ? useLines(context, recipe, *item.lines, mesh) : useMaterial(context, recipe, item, mesh);
    setPose(context, program, item);
    setOcclusion(program, item);
    drawSides(context, item, mesh);
}

} // namespace tessera::ui
