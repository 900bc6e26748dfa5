#include "render/skinned_pass.h"

#include "base/attribute_view.h"

#include <algorithm>

namespace tessera::ui {
namespace {

enum Location : GLuint { Normal = 1, Uv, VertexColor, OpenBefore, OpenAfter };

GLint wrapMode(Wrap wrap)
{
    return wrap == Wrap::Repeat ? GL_REPEAT : wrap == Wrap::Clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

const Program& useLines(const PassContext& context, ProgramRecipe recipe, const Lines& lines)
{
    recipe.geometry = "lines.geom";
    recipe.fragment = "lines.frag";
    const Program& program = context.programs.use(recipe);
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    program.set("projection", context.projection);
    program.set("viewport", glm::vec2(viewport[2], viewport[3]));
    program.set("radius", lines.width / 2 * std::max(1.0F, float(context.frame.size.y) / 720));
    program.set("color", glm::vec3(lines.color) / 255.0F);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    if (lines.onTop)
        glDisable(GL_DEPTH_TEST);
    return program;
}

} // namespace

SkinnedPass::Uploaded::Uploaded(const Mesh& source, int texCoordSet) : mesh(source)
{
    const std::pair<Location, std::string> inputs[] = {{Normal, std::string(attribute::normal)},
                                                       {Uv, "TEXCOORD_" + std::to_string(texCoordSet)},
                                                       {VertexColor, std::string(attribute::color)}};
    for (const auto& [location, name] : inputs) {
        if (const Attribute* values = source.find(name))
            mesh.addFloats(location, GLint(values->components), values->values);
    }
    Buffer<float> values;
    values.reserve(2 * source.influences.size());
    for (const Influence& influence : source.influences) {
        values.push_back(float(influence.bone));
        values.push_back(influence.weight);
    }
    influences.store(values, 2);

    const std::size_t floats = 3 * source.positions.size();
    values = Buffer<float>(2 * source.morphTargets.size() * floats, 0);
    for (std::size_t layer = 0; layer < 2 * source.morphTargets.size(); ++layer) {
        if (const Attribute* deltas =
                source.morphTargets[layer / 2].find(layer % 2 == 0 ? attribute::position : attribute::normal))
            std::ranges::copy(deltas->values, &values[layer * floats]);
    }
    morphs.store(values, 3);
}

void SkinnedPass::dropOrphans()
{
    m_meshes.dropOrphans();
    m_occlusion.dropOrphans();
}

void SkinnedPass::setPose(const PassContext& context, const Program& program, const SkinnedItem& item, bool skinned)
{
    static const Deformation still;
    const Deformation& deformation = item.deformation ? *item.deformation : still;
    // Multiplied out in doubles, so that a model far from the origin does not shake.
    std::vector<float> values;
    for (const glm::dmat4& bone : skinned ? std::span(deformation.bones) : std::span(&deformation.world, 1)) {
        const glm::mat4 rows = glm::transpose(context.view.camera.view * item.model * bone);
        for (int k = 0; k < 12; ++k)
            values.push_back(rows[k / 4][k % 4]);
    }
    m_bones.store(values, 4);
    values.clear();
    for (std::size_t target = 0; target < std::min(deformation.morphWeights.size(), item.mesh->morphTargets.size());
         ++target) {
        if (deformation.morphWeights[target] != 0)
            values.insert(values.end(), {float(target), deformation.morphWeights[target]});
    }
    m_morphWeights.store(values, 2);
    m_bones.bind(3);
    m_morphWeights.bind(4);
    int unit = 0;
    for (const char* name : {"influences", "morphs", "bones", "morphWeights"})
        program.set(name, ++unit);
    program.set("influenceCount", int(item.mesh->influencesPerVertex));
    program.set("morphCount", int(values.size() / 2));
    program.set("vertexCount", int(item.mesh->positions.size()));
    program.set("weightedBone", item.weightedBone);
}

void SkinnedPass::setOcclusion(const Program& program, const SkinnedItem& item)
{
    const auto& frames = item.occlusion.frames;
    glDisableVertexAttribArray(OpenBefore);
    glDisableVertexAttribArray(OpenAfter);
    if (!frames)
        return;
    glBindBuffer(GL_ARRAY_BUFFER, m_occlusion
                                      .get(frames,
                                           [&] {
                                               GlBuffer buffer;
                                               upload(buffer, GL_ARRAY_BUFFER, *frames);
                                               return buffer;
                                           })
                                      .name());
    const std::size_t vertices = item.mesh->positions.size();
    const auto before = std::size_t(item.occlusion.frame);
    for (const GLuint location : {OpenBefore, OpenAfter}) {
        const std::size_t frame = std::min(before + location - OpenBefore, frames->size() / vertices - 1);
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, 1, GL_UNSIGNED_BYTE, GL_TRUE, 0, bufferOffset(frame * vertices));
    }
    program.set("openBlend", float(item.occlusion.frame - double(before)));
}

void SkinnedPass::draw(const PassContext& context, const SkinnedItem& item)
{
    const Uploaded& uploaded = m_meshes.get(item.mesh, [&] { return Uploaded(*item.mesh, item.material.texCoordSet); });
    const bool skinned = item.mesh->influencesPerVertex > 0 && item.deformation && !item.deformation->bones.empty();
    ProgramRecipe recipe{.vertex = "skinned.vert", .defines = {"MODEL"}};
    recipe.defineIf(skinned, "SKINNED");
    recipe.defineIf(!item.mesh->morphTargets.empty(), "MORPHED");
    recipe.defineIf(item.vertexColors, "VERTEX_COLORS");
    recipe.defineIf(item.occlusion.frames != nullptr, "OCCLUDED");
    recipe.defineIf(item.occlusion.alone, "OCCLUSION_ALONE");
    recipe.defineIf(item.material.imageHasAlpha, "CUTOUT");
    const Program& program =
        item.lines ? useLines(context, recipe, *item.lines) : useStyle(context, recipe, item.style);
    setPose(context, program, item, skinned);
    uploaded.influences.bind(1);
    uploaded.morphs.bind(2);
    if (!item.lines)
        program.set("color", glm::vec3(item.material.color));
    program.set("uvTransform", item.material.uvTransform);
    if (item.style.texture)
        context.textures.bind(item.style.texture, wrapMode(item.material.wrapU), wrapMode(item.material.wrapV),
                              context.report.notices);
    glBindVertexArray(uploaded.mesh.vertexArray.name());
    setOcclusion(program, item);

    glDisable(GL_CULL_FACE); // models may be open, or wound either way
    uploaded.mesh.draw(context);
    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
}

} // namespace tessera::ui
