#pragma once

#include "formats/io/input.h"

#include <map>

namespace tessera::inline formats {

/// For the exponent of Blinn and Phong's highlight.
inline float roughnessOfShininess(float exponent)
{
    return std::pow(2 / (std::max(exponent, 0.0F) + 2), 0.25F);
}

/// Gives materials their maps from a format that has a picture for each property, as OBJ and FBX have.
/// What several materials have in common is converted once, and shared.
class SeparateMaps {
public:
    enum class Kind { Bump, Normal, Emission, Metalness, Roughness, Glossiness, Specular, Opacity };

    void add(int material, Kind kind, TextureMap map) { m_maps[material][kind] = std::move(map); }
    /// To the model that is being read, once its materials have their factors and base colours.
    void applyTo(Input& input);

    /// After that: whether an opacity map could not be put into its colour's image, or has lost its own placing to it.
    bool dropsOpacity = false;
    bool movesOpacity = false;

private:
    SharedImageFile asNormalMap(const SharedImageFile& bump);
    void applyMetalAndRoughness(std::map<Kind, TextureMap>& maps, Material& material);
    void applyOpacity(const TextureMap& opacity, Material& material);

    std::map<int, std::map<Kind, TextureMap>> m_maps;
    std::map<SharedImageFile, SharedImageFile> m_normalMaps;
    std::map<std::tuple<SharedImageFile, SharedImageFile, bool>, SharedImageFile> m_packed;
    /// For each colour and opacity: both in one image, and whether its alpha is soft.
    std::map<std::pair<SharedImageFile, SharedImageFile>, std::pair<SharedImageFile, bool>> m_withOpacity;
};

} // namespace tessera::inline formats
