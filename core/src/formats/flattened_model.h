#pragma once

#include "mesh/faces.h"
#include "model/counts.h"

#include <tessera/formats.h>
#include <tessera/pose.h>

#include <list>

namespace tessera {

/// A model's meshes in the world, at rest, for formats that have no nodes. It refers to the model.
class FlattenedModel {
public:
    struct Piece {
        const Mesh* mesh;
        int material;
        /// Pieces of one placement are adjacent and share this.
        std::size_t placement;
        int node;
        /// Where the mesh is in the model.
        std::size_t shape;
        std::size_t primitive;
        std::string name;
    };

    struct Options {
        /// Stands in for the rest pose.
        const Pose* pose = nullptr;
        UpAxis up = UpAxis::Y;
        /// For each material, whether the file holds how its texture is laid on. For any other, the first set of
        /// coordinates becomes the one that its texture uses, with its transform applied.
        std::vector<bool> keepsMapping;
    };

    FlattenedModel(const Model& model, const Options& options);

    std::vector<Piece> pieces;
    MeshCounts counts;

private:
    std::list<Mesh> m_moved;
};

/// The set that a primitive's texture uses, if the mesh has that, and otherwise 0.
int mappedTexCoordSet(const Model& model, const Primitive& primitive);

/// Whether any piece has the attribute.
bool anyHas(const FlattenedModel& flattened, std::string_view name);

/// Calls visit(corners) for each polygon of a mesh.
template <class Visit>
void forEachFace(const Mesh& mesh, const Visit& visit)
{
    if (!hasPolygons(mesh)) {
        for (const glm::uvec3& triangle : mesh.triangles)
            visit(std::span(&triangle.x, 3));
        return;
    }
    const Polygons polygons = outlinesOf(mesh);
    for (std::size_t face = 0; face < polygons.size(); ++face)
        visit(polygons[face]);
}

/// The vertex's value, or `otherwise` for a missing attribute or component.
inline glm::vec4 valueOr(const Attribute* attribute, std::size_t vertex, glm::vec4 otherwise)
{
    for (std::size_t k = 0; attribute && k < std::min<std::size_t>(attribute->components, 4); ++k)
        otherwise[int(k)] = attribute->values[vertex * attribute->components + k];
    return otherwise;
}

} // namespace tessera
