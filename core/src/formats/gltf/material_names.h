#pragma once

#include <tessera/model.h>

namespace tessera::gltf {

inline constexpr const char* emissiveStrengthExtension = "KHR_materials_emissive_strength";
inline constexpr const char* specularExtension = "KHR_materials_specular";
inline constexpr const char* specularGlossinessExtension = "KHR_materials_pbrSpecularGlossiness";
inline constexpr const char* textureTransformExtension = "KHR_texture_transform";
inline constexpr const char* transmissionExtension = "KHR_materials_transmission";
inline constexpr const char* unlitExtension = "KHR_materials_unlit";

/// Those that a Material holds.
inline constexpr std::array extensionsInMaterial = {emissiveStrengthExtension, specularExtension, transmissionExtension,
                                                    unlitExtension};
inline constexpr unsigned nearestFilter = 9728;
inline constexpr unsigned linearFilter = 9729;
inline constexpr unsigned trilinearFilter = 9987;

/// Where a material's entry has a map: under `key`, in a member or an extension if one is named.
struct MapPlace {
    TextureMap Material::*map;
    const char* key;
    const char* owner = nullptr;
    const char* extension = nullptr;
};

inline constexpr MapPlace mapPlaces[] = {
    {&Material::metalRoughnessMap, "metallicRoughnessTexture", "pbrMetallicRoughness"},
    {&Material::normalMap, "normalTexture"},
    {&Material::occlusionMap, "occlusionTexture"},
    {&Material::emissionMap, "emissiveTexture"},
    {&Material::specularMap, "specularColorTexture", nullptr, specularExtension}};

} // namespace tessera::gltf
