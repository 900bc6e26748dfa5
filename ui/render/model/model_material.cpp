#include "render/model/model_material.h"

#include "render/surface_program.h"

namespace tessera::ui {
namespace {

struct MapNames {
    const char* macro;
    const char* sampler;
};
constexpr MapNames mapNames[MapSlots] = {
    {"BASE_COLOR_MAP", "baseColorMap"}, {"METAL_ROUGHNESS_MAP", "metalRoughnessMap"},
    {"NORMAL_MAP", "normalMap"},        {"OCCLUSION_MAP", "occlusionMap"},
    {"EMISSION_MAP", "emissionMap"},    {"SPECULAR_MAP", "specularMap"}};

bool blendsAlpha(const Material& material)
{
    return material.color.a < 1 || (material.imageHasAlpha && material.blendsAlpha && !material.alphaCutoff);
}

/// Below this alpha, a pixel is left out of the pass.
std::optional<float> cutoffIn(Pass pass, const Material& material)
{
    // The solid parts of hair and leaves go with the opaque, and so hide each other in any order.
    if (blendsAlpha(material))
        return pass == Pass::Opaque ? std::optional(0.995F) : pass == Pass::Shadow ? std::optional(0.0F) : std::nullopt;
    if (material.imageHasAlpha)
        return material.alphaCutoff.value_or(0.5F);
    return pass == Pass::Shadow && material.transmission > 0 ? std::optional(0.0F) : std::nullopt;
}

MapImages mapsIn(Pass pass, const SkinnedItem& item)
{
    if (pass == Pass::Shadow)
        return {item.material.imageHasAlpha ? item.maps[BaseColorMap] : nullptr};
    MapImages maps = item.material.isUnlit ? MapImages{item.maps[BaseColorMap]} : item.maps;
    if (item.occlusion.image)
        maps[OcclusionMap] = item.occlusion.image;
    return maps;
}

void bindMaps(const PassContext& context, const Program& program, const SkinnedItem& item, const MapImages& maps,
              GpuModelMesh& mesh)
{
    std::array<glm::mat3, MapSlots> transforms{};
    for (std::size_t slot = 0; slot < MapSlots; ++slot) {
        const TextureMap mapping =
            slot == OcclusionMap && item.occlusion.image ? item.occlusion.mapping : mappingOf(item.material, slot);
        transforms[slot] = mapping.uvTransform;
        mesh.feedMap(slot, *item.mesh, maps[slot] ? std::optional(mapping.texCoordSet) : std::nullopt);
        if (!maps[slot])
            continue;
        context.textures.bind(FirstMapUnit + int(slot), maps[slot], mapping, context.report.notices);
        program.set(mapNames[slot].sampler, FirstMapUnit + int(slot));
    }
    program.set("uvTransforms", transforms);
}

void setFactors(const Program& program, const SkinnedItem& item)
{
    const Material& material = item.material;
    program.set("color", glm::vec3(material.color));
    program.set("opacity", material.color.a);
    program.set("metalness", material.metalness);
    program.set("roughness", material.roughness);
    program.set("normalScale", material.normalScale);
    program.set("occlusionStrength", item.occlusion.image ? item.occlusion.strength : material.occlusionStrength);
    program.set("transmission", material.transmission);
    program.set("emission", material.emission);
    program.set("specular", material.specular);
    program.set("blendsAlpha", blendsAlpha(material) ? 1.0F : 0.0F);
}

} // namespace

bool isInPass(const SkinnedItem& item, Pass pass)
{
    const Material& material = item.material;
    if (item.lines)
        return pass == Pass::Overlay;
    if (pass == Pass::Opaque)
        return material.color.a >= 1 && material.transmission <= 0;
    return pass == Pass::Shadow || (pass == Pass::Transparent && (blendsAlpha(material) || material.transmission > 0));
}

const Program& useMaterial(const PassContext& context, ProgramRecipe recipe, const SkinnedItem& item,
                           GpuModelMesh& mesh)
{
    const MapImages maps = mapsIn(context.pass, item);
    const std::optional<float> cutoff = cutoffIn(context.pass, item.material);
    for (std::size_t slot = 0; slot < MapSlots; ++slot)
        recipe.defineIf(maps[slot] != nullptr, mapNames[slot].macro);
    recipe.defineIf(maps[NormalMap] && item.mesh->find(attribute::tangent), "TANGENTS");
    recipe.defineIf(cutoff.has_value(), "MASKED");
    const Program& program =
        useStyle(context, recipe, item.style,
                 {.material = item.occlusion.alone ? "material_occlusion.glsl" : "material_model.glsl",
                  .isUnlit = item.occlusion.alone || item.material.isUnlit,
                  .extraLight = 0.1F}); // a model has more to show on its shaded side than a sphere
    mesh.bind(program);
    bindMaps(context, program, item, maps, mesh);
    setFactors(program, item);
    program.set("alphaCutoff", cutoff.value_or(0));
    return program;
}

} // namespace tessera::ui
