#pragma once

#include "formats/io/output.h"

namespace tessera::inline formats {

/// Whether a format without occlusion maps multiplies the material's into its base image.
inline bool isShadedInBaseImage(const Material& material)
{
    return material.bakedOcclusionMap.image && material.bakedOcclusionMap.liesAs(material.baseColorMap);
}

/// Copies of base images with the occlusion in them, written beside the model.
class ShadedImages {
public:
    ShadedImages(const Model& model, Output& output) : m_model(model), m_output(output) {}

    /// The name of a material's copy, or null if it gets none. Without a base image, it is of the material's colour.
    const std::string* fileOf(int material);

private:
    std::string write(const Material& material);

    const Model& m_model;
    Output& m_output;
    /// By base image, occlusion, and the material if it has no base image. Empty for one that could not be made.
    std::map<std::tuple<SharedImageFile, SharedImageFile, int>, std::string> m_files;
};

} // namespace tessera::inline formats
