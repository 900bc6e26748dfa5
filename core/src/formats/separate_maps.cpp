#include "formats/separate_maps.h"

#include "base/os.h"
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

void SeparateMaps::applyMetalAndRoughness(const TextureMap& metalness, const TextureMap& roughness, Material& material)
{
    const TextureMap& leading = roughness.image ? roughness : metalness;
    if (!leading.image)
        return;
    const auto bytesOf = [](const TextureMap& map) { return map.image ? std::string_view(map.image->bytes) : ""; };
    const auto [entry, isNew] = m_packed.try_emplace({metalness.image, roughness.image});
    if (std::string packed = isNew ? packGreenAndBlue(bytesOf(roughness), bytesOf(metalness)) : ""; !packed.empty())
        entry->second = madeFrom(*leading.image, "_packed.png", std::move(packed));
    if (!entry->second)
        return;
    material.metalRoughnessMap = leading;
    material.metalRoughnessMap.image = entry->second;
    // In these formats a map stands in for its number.
    material.metalness = metalness.image ? 1 : material.metalness;
    material.roughness = roughness.image ? 1 : material.roughness;
}

void SeparateMaps::applyTo(std::vector<Material>& materials)
{
    for (auto& [index, maps] : m_maps) {
        Material& material = materials[index];
        const TextureMap& bump = maps[Kind::Bump];
        material.normalMap = maps[Kind::Normal].image ? maps[Kind::Normal] : bump;
        if (bump.image && bump.image != material.normalMap.image) {
            m_hasIdleBumpMaps = true;
            material.normalScale = 1;
        }
        material.normalMap.image = asNormalMap(material.normalMap.image);
        material.specularMap = maps[Kind::Specular];
        material.emissionMap = maps[Kind::Emission];
        if (material.emissionMap.image && material.emission == glm::vec3(0))
            material.emission = glm::vec3(1);
        applyMetalAndRoughness(maps[Kind::Metalness], maps[Kind::Roughness], material);
    }
}

} // namespace tessera::inline formats
