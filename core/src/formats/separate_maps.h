#pragma once

#include <tessera/model.h>

#include <map>

namespace tessera::inline formats {

/// Gives materials their maps from a format that has a picture for each property, as OBJ and FBX have.
/// What several materials have in common is converted once, and shared.
class SeparateMaps {
public:
    enum class Kind { Bump, Normal, Emission, Metalness, Roughness, Specular };

    void add(int material, Kind kind, TextureMap map) { m_maps[material][kind] = std::move(map); }
    /// Call when the materials' factors have been read.
    void applyTo(std::vector<Material>& materials);
    /// After that: whether a normal map has taken the place of some other bump map.
    [[nodiscard]] bool hasIdleBumpMaps() const { return m_hasIdleBumpMaps; }

private:
    SharedImageFile asNormalMap(const SharedImageFile& bump);
    void applyMetalAndRoughness(const TextureMap& metalness, const TextureMap& roughness, Material& material);

    std::map<int, std::map<Kind, TextureMap>> m_maps;
    std::map<SharedImageFile, SharedImageFile> m_normalMaps;
    std::map<std::pair<SharedImageFile, SharedImageFile>, SharedImageFile> m_packed;
    bool m_hasIdleBumpMaps = false;
};

} // namespace tessera::inline formats
