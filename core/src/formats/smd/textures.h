#pragma once

#include "formats/io/input.h"

namespace tessera::smd {

/// Where to look for a material's files.
struct TextureFolders {
    std::filesystem::path root;
    /// Relative to that.
    std::vector<std::filesystem::path> folders{""};
};

struct Texture {
    std::filesystem::path file;
    SharedImageFile image;
    /// What a VMT says of the image's alpha.
    bool hasAlpha = false;
    std::optional<float> alphaCutoff;
    bool isDoubleSided = false;
    /// With green pointing up, as a Material has it.
    SharedImageFile normals;
};

/// The image that a VMT of the material's name gives, or else one of that name, as it is or with any usual extension.
std::optional<Texture> findTexture(Input& input, const TextureFolders& place, std::string_view material);

/// Adds a material to the model, and notes it as missing if it has no texture.
void addMaterial(Input& input, const std::string& name, std::optional<Texture> texture);

} // namespace tessera::smd
