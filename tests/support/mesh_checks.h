#pragma once

#include "base/attribute_view.h"

#include <tessera/model.h>

#include <array>

namespace tessera::test {

struct Topology {
    std::size_t openEdges = 0;
    std::size_t nonManifoldEdges = 0;
    /// Edges that two triangles run along in the same direction.
    std::size_t miswoundEdges = 0;
    std::size_t unusedVertices = 0;
    std::ptrdiff_t eulerCharacteristic = 0;

    /// Closed, consistently wound, and of a sphere's genus.
    [[nodiscard]] bool isSphere() const
    {
        return openEdges + nonManifoldEdges + miswoundEdges == 0 && eulerCharacteristic == 2;
    }
};

Topology topologyByIndex(std::span<const glm::uvec3> triangles, std::size_t vertices);

/// After joining vertices whose positions are exactly equal.
Topology topologyByPosition(std::span<const glm::uvec3> triangles, std::span<const glm::vec3> positions);

inline Topology topologyByPosition(const Mesh& mesh)
{
    return topologyByPosition(mesh.triangles, mesh.positions);
}

using Triangle = std::array<glm::dvec3, 3>;

Triangle cornersOf(const Mesh& mesh, const glm::uvec3& triangle);
glm::dvec3 areaVector(const Triangle& triangle);

/// The distance from the origin to a triangle's nearest point.
double distanceToOrigin(const Triangle& triangle);

/// The images of the materials' base colours, each once.
std::vector<EncodedImage> baseImagesOf(const Model& model);

} // namespace tessera::test
