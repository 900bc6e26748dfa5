#pragma once

#include <tessera/model.h>

#include <array>

namespace tessera {

inline constexpr std::array materialMaps = {&Material::metalRoughnessMap, &Material::normalMap, &Material::occlusionMap,
                                            &Material::emissionMap, &Material::specularMap};

/// How the base colour's image is laid on, as a map without an image.
inline TextureMap baseMappingOf(const Material& material)
{
    return {nullptr, material.texCoordSet, material.uvTransform, material.wrapU, material.wrapV, material.isPixelated};
}

inline void setBaseMapping(Material& material, const TextureMap& mapping)
{
    material.texCoordSet = mapping.texCoordSet;
    material.uvTransform = mapping.uvTransform;
    material.wrapU = mapping.wrapU;
    material.wrapV = mapping.wrapV;
    material.isPixelated = mapping.isPixelated;
}

/// Whether a map lies on the mesh as the base colour does. Most formats have one set of coordinates for both.
inline bool liesAsBaseColor(const TextureMap& map, const Material& material)
{
    return map.texCoordSet == material.texCoordSet && map.uvTransform == material.uvTransform;
}

} // namespace tessera
