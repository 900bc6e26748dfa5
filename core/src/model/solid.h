#pragma once

#include "model/bounds.h"

#include <tessera/inspect.h>

namespace tessera::inline models {

/// Adds up meshes that are in the same coordinates. It keeps nothing of them, so any number may be added.
class SolidSum {
public:
    void add(const Mesh& mesh, const JobControl& job = {});

    [[nodiscard]] Solid solid() const { return {!m_box.isEmpty() && m_imbalance == 0, m_box.size(), m_volume}; }
    [[nodiscard]] const Box& box() const { return m_box; }

private:
    void addTriangles(std::span<const glm::vec3> positions, std::span<const std::uint64_t> hashes,
                      std::span<const glm::uvec3> triangles);

    Box m_box;
    /// Volumes are taken from a point of the model, which keeps them precise far from the origin.
    glm::dvec3 m_apex{0};
    double m_volume = 0;
    /// A sum of a hash for each side, which the side that runs the other way takes out again. An open mesh leaves 0
    /// once in about 2^60 times.
    std::uint64_t m_imbalance = 0;
};

/// Of every placement of a valid model, at rest.
SolidSum sumSolid(const Model& model, const glm::dmat4& turn, const JobControl& job);

} // namespace tessera::inline models
