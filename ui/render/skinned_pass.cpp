#include "render/skinned_pass.h"

#include "base/attribute_view.h"

#include <algorithm>

namespace tessera::ui {
namespace {

enum Location : GLuint { Normal = 1, Uv, VertexColor, OpenBefore, OpenAfter, OcclusionUv };

GLint wrapMode(Wrap wrap)
{
    return wrap == Wrap::Repeat ? GL_REPEAT : wrap == Wrap::Clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

std::vector<float> findInnerSides(const Mesh& mesh)
{
    const Polygons polygons = polygonsOf(mesh);
    std::vector<float> masks;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> outline;
    for (std::size_t face = 0; face < polygons.size(); ++face) {
        const std::span<const std::uint32_t> corners = polygons[face];
        outline.clear();
        for (std::size_t k = 0; k < corners.size(); ++k)
            outline.emplace_back(corners[k], corners[(k + 1) % corners.size()]);
        std::ranges::sort(outline);
        for (const glm::uvec3& triangle : std::span(mesh.triangles).subspan(masks.size(), corners.size() - 2)) {
            int mask = 0;
            for (int side = 0; side < 3; ++side)
                mask |= std::ranges::binary_search(outline, std::pair(triangle[side], triangle[(side + 1) % 3]))
                            ? 0
                            : 1 << side;
            masks.push_back(float(mask));
        }
    }
    return masks;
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
    if (!source.polygonSizes.empty())
        innerSides.store(findInnerSides(source), 1);

    constexpr std::string_view layers[] = {attribute::position, attribute::normal, attribute::color};
    if (std::ranges::any_of(source.morphTargets,
                            [](const MorphTarget& target) { return target.find(attribute::color) != nullptr; }))
        morphLayers = 3;
    const std::size_t vertices = source.positions.size();
    values = Buffer<float>(3 * vertices * morphLayers * source.morphTargets.size(), 0);
    for (std::size_t layer = 0; layer < morphLayers * source.morphTargets.size(); ++layer) {
        const Attribute* deltas = source.morphTargets[layer / morphLayers].find(layers[layer % morphLayers]);
        for (std::size_t vertex = 0; deltas && vertex < vertices; ++vertex)
            std::copy_n(&deltas->values[vertex * deltas->components], std::min<std::size_t>(deltas->components, 3),
                        &values[3 * (layer * vertices + vertex)]);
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

template <class Values>
void SkinnedPass::bindVertexData(const std::shared_ptr<const Values>& values)
{
    const auto make = [&] {
        GlBuffer buffer;
        upload(buffer, GL_ARRAY_BUFFER, *values);
        return buffer;
    };
    glBindBuffer(GL_ARRAY_BUFFER, m_occlusion.get(values, make).name());
}

void SkinnedPass::setOcclusion(const PassContext& context, const Program& program, const SkinnedItem& item)
{
    const SkinnedItem::Occlusion& occlusion = item.occlusion;
    for (const GLuint location : {OpenBefore, OpenAfter, OcclusionUv})
        glDisableVertexAttribArray(location);
    program.set("occlusionStrength", occlusion.strength);
    if (occlusion.image) {
        constexpr int unit = 5;
        bindVertexData(occlusion.texCoords);
        glEnableVertexAttribArray(OcclusionUv);
        glVertexAttribPointer(OcclusionUv, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
        context.textures.bind(occlusion.image, wrapMode(occlusion.wrapU), wrapMode(occlusion.wrapV),
                              context.report.notices, unit);
        program.set("occlusionImage", unit);
    }
    const auto& frames = occlusion.frames;
    if (!frames)
        return;
    bindVertexData(frames);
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
    recipe.defineIf(!item.mesh->polygonSizes.empty(), "POLYGONS");
    recipe.defineIf(item.vertexColors, "VERTEX_COLORS");
    recipe.defineIf(item.occlusion.frames != nullptr, "OCCLUDED");
    recipe.defineIf(item.occlusion.image != nullptr, "OCCLUSION_IMAGE");
    recipe.defineIf(item.occlusion.alone, "OCCLUSION_ALONE");
    recipe.defineIf(item.material.imageHasAlpha, "CUTOUT");
    const Program& program =
        item.lines ? useLines(context, recipe, *item.lines) : useStyle(context, recipe, item.style);
    setPose(context, program, item, skinned);
    uploaded.influences.bind(1);
    uploaded.morphs.bind(2);
    uploaded.innerSides.bind(6);
    program.set("innerSides", 6);
    program.set("morphLayers", int(uploaded.morphLayers));
    if (!item.lines)
        program.set("color", glm::vec3(item.material.color));
    program.set("uvTransform", item.material.uvTransform);
    if (item.style.texture)
        context.textures.bind(item.style.texture, wrapMode(item.material.wrapU), wrapMode(item.material.wrapV),
                              context.report.notices);
    glBindVertexArray(uploaded.mesh.vertexArray.name());
    setOcclusion(context, program, item);

    glDisable(GL_CULL_FACE); // models may be open, or wound either way
    uploaded.mesh.draw(context);
    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
}

} // namespace tessera::ui
