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

    /// Writes the images of base colour and the bakes, so that they come first.
    explicit TextureWriter(WriteContext& context);

    /// Writes it the first time, unless the file has it.
    Written imageOf(const TextureMap& map);
    Written addPng(const std::string& name, std::string bytes);

    /// Gives `use` a changed copy of its texture, which others may share. Without `newImage` it keeps its image.
    void setTexture(Json& use, const TextureMap& mapping, const Written& newImage);
    void setCoordinates(Json& use, const TextureMap& mapping, const std::string& material);

private:
    WriteContext& m_context;
    Json& m_tree;
    std::map<const EncodedImage*, Written> m_written;
};

/// Gives each material that has a bake an occlusion texture, and so too the materials that take its place in other
/// variants. One that would need two different bakes is copied.
void writeBakedOcclusion(WriteContext& context, TextureWriter& textures);

} // namespace tessera::gltf
