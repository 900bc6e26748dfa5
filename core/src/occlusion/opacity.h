#pragma once

#include "images/images.h"
#include "mesh/vertices.h"

#include <tessera/model.h>

#include <tessera/job.h>

#include <map>

namespace tessera::inline occlusion {

/// How much light each of a model's surfaces stops.
class Opacities {
public:
    /// The model must outlive it.
    Opacities(const Model& model, const JobControl& job);

    [[nodiscard]] bool isOpaque(const Primitive& primitive) const;
    [[nodiscard]] float at(const Primitive& primitive, const glm::uvec3& vertices, const glm::vec3& weights) const;

private:
    [[nodiscard]] const RgbaImage* alphaOf(const Material& material) const;

    const Model& m_model;
    /// Those without transparency are empty.
    std::map<SharedImageFile, RgbaImage> m_images;
};

} // namespace tessera::inline occlusion
