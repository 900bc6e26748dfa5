#pragma once

#include "formats/gltf/writing/write_context.h"

#include <map>

namespace tessera::gltf {

/// Writes images, samplers and textures for the materials to use.
class TextureWriter {
public:
    /// An image of the tree.
    struct Written {
        /// −1 if there is none, or it is left out.
        int index = -1;
        /// That a texture needs to name it by; null for PNG and JPEG.
        const char* extension = nullptr;
    };

    /// Writes the model's images.
    explicit TextureWriter(WriteContext& context);

    [[nodiscard]] Written imageOfModel(int index) const { return index < 0 ? Written() : m_imagesOfModel[index]; }
    /// Writes it the first time, unless the file has it.
    Written imageOf(const TextureMap& map);
    Written addPng(const std::string& name, std::string bytes);

    /// Gives `use` a changed copy of its texture, which others may share. Without `newImage` it keeps its image.
    void setTexture(Json& use, const TextureMap& mapping, const Written& newImage);
    void setCoordinates(Json& use, const TextureMap& mapping, const std::string& material);

private:
    Written writeImageOfModel(std::size_t index);
    /// At the end, if `place` is −1.
    Written put(Json entry, int place, const EncodedImage& image, bool needsBytes);

    WriteContext& m_context;
    Json& m_tree;
    std::vector<Written> m_imagesOfModel;
    std::map<const EncodedImage*, Written> m_imagesOfMaps;
};

} // namespace tessera::gltf
