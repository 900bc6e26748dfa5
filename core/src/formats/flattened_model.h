#pragma once

#include "model/counts.h"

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

    /// `pose` stands in for the rest pose.
    explicit FlattenedModel(const Model& model, const Pose* pose = nullptr);

    std::vector<Piece> pieces;
    MeshCounts counts;

private:
    std::list<Mesh> m_moved;
};

/// Whether any piece has the attribute.
bool anyHas(const FlattenedModel& flattened, std::string_view name);

/// The vertex's value, or `otherwise` for a missing attribute or component.
inline glm::vec4 valueOr(const Attribute* attribute, std::size_t vertex, glm::vec4 otherwise)
{
    for (std::size_t k = 0; attribute && k < std::min<std::size_t>(attribute->components, 4); ++k)
        otherwise[int(k)] = attribute->values[vertex * attribute->components + k];
    return otherwise;
}

} // namespace tessera
