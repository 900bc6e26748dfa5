#pragma once

#include "mesh/edges.h"

#include <tessera/mesh.h>

namespace tessera {

using MeshList = std::span<const Mesh* const>;

/// Several meshes as one surface, in which vertices that always move together are one vertex.
struct WeldedSurface {
    enum class Key { PositionAndInfluences, AlsoMorphs };
    explicit WeldedSurface(MeshList meshes, Key key = Key::PositionAndInfluences);

    /// Where each mesh starts, were their vertices or triangles laid end to end.
    std::vector<std::size_t> firstVertex;
    std::vector<std::size_t> firstFace;
    /// Of the vertices laid end to end.
    Groups places;
    Buffer<glm::vec3> positions;
    Buffer<glm::uvec3> triangles;
    Groups edges;
    Buffer<EdgeUse> uses;

    /// Whether each vertex is at one of these places.
    [[nodiscard]] std::vector<bool> marked(std::span<const glm::vec3> spots) const;

    /// The mesh that a vertex came from, and its number there.
    [[nodiscard]] std::pair<std::size_t, std::size_t> origin(std::size_t vertex) const;
};

/// Joins the vertices that are alike in every respect.
Mesh mergeEqualVertices(const Mesh& mesh);

} // namespace tessera
