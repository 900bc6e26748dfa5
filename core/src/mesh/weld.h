#pragma once

#include "mesh/edges.h"

#include <tessera/mesh.h>

namespace tessera::inline meshes {

using MeshList = std::span<const Mesh* const>;

/// A whole number for each vertex, which is 0 in a mesh without it. Vertices that differ in it are never welded.
inline constexpr std::string_view shellAttribute = "tessera shell";

/// Several meshes as one surface, in which vertices that always move together are one vertex.
struct WeldedSurface {
    enum class Key { PositionAndInfluences, AlsoMorphs };
    /// With Skip, `edges` and `uses` stay empty.
    enum class Edges { Find, Skip };
    explicit WeldedSurface(MeshList meshes, Key key = Key::PositionAndInfluences, Edges wanted = Edges::Find);

    /// Where each mesh starts, were their vertices or triangles laid end to end.
    std::vector<std::size_t> firstVertex;
    std::vector<std::size_t> firstFace;
    /// Of the vertices laid end to end.
    Groups places;
    Buffer<glm::vec3> positions;
    Buffer<glm::uvec3> triangles;
    Groups edges;
    Buffer<EdgeUse> uses;
    /// Only the smoothing schemes have any, so it is empty until takeCreases() is called. A sharp vertex is an edge
    /// from itself to itself.
    EdgeValues creases;

    /// Whether welding changed nothing, so that its edges are also those of the one mesh.
    [[nodiscard]] bool isUnchanged() const
    {
        return firstVertex.size() == 1 && places.first.size() == places.groupOf.size();
    }

    void takeCreases(MeshList meshes);
    [[nodiscard]] float sharpnessOf(std::size_t edge) const;

    /// Whether each vertex is at one of these places.
    [[nodiscard]] std::vector<bool> marked(std::span<const glm::vec3> spots) const;

    /// A morph target's offset for each vertex; 0 where a mesh has none.
    [[nodiscard]] Buffer<glm::vec3> morphOffsets(MeshList meshes, std::size_t target) const;

    /// The mesh that a vertex came from, and its number there.
    [[nodiscard]] std::pair<std::size_t, std::size_t> origin(std::size_t vertex) const;
};

/// The surface that the smoothing schemes work on: vertices that morph differently stay apart, and it has the creases.
WeldedSurface weldWithCreases(MeshList meshes, WeldedSurface::Edges edges = WeldedSurface::Edges::Find);

/// 0 if the mesh has no such target.
glm::vec3 morphOffset(const Mesh& mesh, std::size_t target, std::size_t vertex);

std::size_t mostMorphTargets(MeshList meshes);

/// Joins the vertices that are alike in every respect.
Mesh mergeEqualVertices(const Mesh& mesh, const JobControl& job);

} // namespace tessera::inline meshes
