#pragma once

#include <tessera/model.h>

namespace tessera::inline models {

/// Meshes whose coordinates always mean the same, so that equal vertices in two of them are a seam.
/// Exporters often make each material a mesh or a node of its own.
struct MeshGroup {
    struct Member {
        std::size_t shape;
        std::size_t primitive;
    };
    std::vector<Member> members;
    std::vector<const Mesh*> meshes;
    /// The most that each axis is stretched at rest.
    glm::dvec3 scale{0};
    /// Places on a border with another group that must stay straight, or it would open.
    std::vector<glm::vec3> pinned;
    /// For each face of each mesh, a bit for each edge that must stay whole, as an untouched part has it too.
    /// Empty if all parts are refined.
    std::vector<Buffer<std::uint8_t>> heldEdges;
    /// For the curved scheme, with the meshes laid end to end: the normal that shapes each corner, and the share of its
    /// curve that each half-edge keeps. If they are empty, it follows the meshes' normals fully.
    Buffer<glm::vec3> shapeNormals;
    Buffer<float> edgeStrengths;
    /// For the smoothing schemes: the share of the strength at each vertex of weldWithCreases(). Empty if it is all.
    Buffer<float> vertexStrengths;

    [[nodiscard]] unsigned heldEdgesOf(std::size_t member, std::size_t face) const
    {
        return heldEdges.empty() ? 0 : heldEdges[member][face];
    }
};

/// Every mesh with triangles is in one. With `morphsApart`, a shape with morph targets shares none with another.
std::vector<MeshGroup> findMeshGroups(const Model& model, bool morphsApart = false);

} // namespace tessera::inline models
