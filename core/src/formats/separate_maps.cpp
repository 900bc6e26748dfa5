#include "formats/separate_maps.h"

#include "base/os.h"
#include "base/parallel.h"
#include "images/images.h"

namespace tessera::inline formats {
namespace {

SharedImageFile madeFrom(const EncodedImage& original, const char* ending, std::string bytes)
{
    return shareImageFile(os::pathOf(original.name).stem().string() + ending, std::move(bytes));
}

} // namespace

/// Exporters name heights and normals alike.
SharedImageFile SeparateMaps::asNormalMap(const SharedImageFile& bump)
{
    const auto [entry, isNew] = m_normalMaps.try_emplace(bump, bump);
    if (std::string normals = isNew && bump ? normalsOfHeights(bump->bytes) : ""; !normals.empty())
        entry->second = madeFrom(*bump, "_normals.png", std::move(normals));
    return entry->second;
}

void SeparateMaps::applyMetalAndRoughness(std::map<Kind, TextureMap>& maps, Material& material)
{
    const bool isGlossiness = !maps[Kind::Roughness].image;
    const TextureMap& roughness = maps[isGlossiness ? Kind::Glossiness : Kind::Roughness];
    const TextureMap& metalness = maps[Kind::Metalness];
    const TextureMap& leading = roughness.image ? roughness : metalness;
    if (!leading.image)
        return;
    const auto bytesOf = [](const TextureMap& map) { return map.image ? std::string_view(map.image->bytes) : ""; };
    const auto [entry, isNew] = m_packed.try_emplace({metalness.image, roughness.image, isGlossiness});
    if (std::string packed =
            isNew ? packGreenAndBlue(bytesOf(roughness), bytesOf(metalness), isGlossiness && roughness.image) : "";
        !packed.empty())
        entry->second = madeFrom(*leading.image, "_packed.png", std::move(packed));
    if (!entry->second)
        return;
    material.metalRoughnessMap = leading;
    material.metalRoughnessMap.image = entry->second;
    // In these formats a map stands in for its number.
    material.metalness = metalness.image ? 1 : material.metalness;
    material.roughness = roughness.image ? 1 : material.roughness;
}

void SeparateMaps::applyOpacity(const TextureMap& opacity, Material& material)
{
    if (!opacity.image)
        return;
    TextureMap& base = material.baseColorMap;
    const SharedImageFile color = base.image;
    movesOpacity |= color && !opacity.liesAs(base);
    auto& [both, isSoft] = m_withOpacity[{color, opacity.image}];
    if (!both) {
        std::string bytes = color == opacity.image
                                ? ""
                                : withOpacityMap(color ? std::string_view(color->bytes) : "", opacity.image->bytes);
        dropsOpacity |= bytes.empty() && color != opacity.image;
        both = color ? color : opacity.image;
        both = bytes.empty() ? both : shareImageFile(both->name, std::move(bytes));
        isSoft = hasSoftAlpha(both->bytes);
    }
    base = color ? base : opacity;
    base.image = both;
    material.imageHasAlpha = true;
    material.blendsAlpha = isSoft;
}

void SeparateMaps::applyTo(Input& input)
{
    for (auto& [index, maps] : m_maps) {
        checkpoint(withoutProgress(input.job), 0);
        Material& material = input.result.model.materials[index];
        const TextureMap& bump = maps[Kind::Bump];
        material.normalMap = maps[Kind::Normal].image ? maps[Kind::Normal] : bump;
        if (bump.image && bump.image != material.normalMap.image) {
            input.warn("a material has both a normal map and a bump map, and only the normal map is used.");
            material.normalScale = 1;
        }
        material.normalMap.image = asNormalMap(material.normalMap.image);
        material.specularMap = maps[Kind::Specular];
        material.emissionMap = maps[Kind::Emission];
        if (material.emissionMap.image && material.emission == glm::vec3(0))
            material.emission = glm::vec3(1);
        applyMetalAndRoughness(maps, material);
        applyOpacity(maps[Kind::Opacity], material);
    }
}

} // namespace tessera::inline formats
