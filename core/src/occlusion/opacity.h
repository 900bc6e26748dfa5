#pragma once

#include "images/pixels.h"
#include "mesh/vertices.h"

#include <tessera/model.h>

#include <tessera/job.h>

#include <map>

namespace tessera {

/// A mesh's coordinates of that set; empty if it has none.

/// How much light each of a model's surfaces stops.
class Opacities {
public:
    /// The model must outlive it.
    Opacities(const Model& model, const JobControl& job);

    [[nodiscard]] bool isOpaque(const Primitive& primitive) const;
    [[nodiscard]] float at(const Primitive& primitive, const glm::uvec3& vertices, const glm::vec3& weights) const;

private:
    [[nodiscard]] const Pixels* alphaOf(const Material& material) const;

    const Model& m_model;
    /// By image. Those without transparency are empty.
    std::map<int, Pixels> m_images;
};

} // namespace tessera
