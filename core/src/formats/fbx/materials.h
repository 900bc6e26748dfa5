#pragma once

#include "formats/fbx/textures.h"
#include "formats/separate_maps.h"

namespace tessera::fbx {

/// Adds materials to the model as meshes ask for them.
class MaterialReader {
public:
    explicit MaterialReader(Document& document) : m_document(document), m_textures(document) {}

    /// Returns its index. `uvSets` are the names of the mesh's sets, so meshes that number them differently get copies.
    int read(const Object& object, std::span<const std::string> uvSets);
    /// Call last.
    void finish();

private:
    Document& m_document;
    TextureReader m_textures;
    SeparateMaps m_maps;
    /// By the set that each of its textures uses.
    std::map<std::pair<const Object*, std::vector<int>>, int> m_indices;
};

} // namespace tessera::fbx
