#include "formats/flattened.h"

#include <algorithm>

namespace tessera {

FlattenedModel::FlattenedModel(const Model& model, const Pose* pose)
{
    const Pose rest = pose ? *pose : poseAt(model);
    const std::vector<Placement> placed = placements(model);
    for (std::size_t index = 0; index < placed.size(); ++index) {
        const Placement& placement = placed[index];
        const Shape& shape = model.shapes[placement.shape];
        const Deformation deformation = deformationOf(model, placement, rest);
        const bool nodeHasName = placement.node >= 0 && !model.nodes[placement.node].name.empty();
        for (const Primitive& primitive : shape.primitives) {
            const Mesh* mesh = &primitive.mesh;
            if (mesh->triangles.empty())
                continue;
            if (!leavesInPlace(deformation, *mesh))
                mesh = &m_moved.emplace_back(deformed(*mesh, deformation));
            pieces.push_back({mesh, primitive.material, index, placement.node,
                              nodeHasName ? model.nodes[placement.node].name : shape.name});
            counts.triangles += mesh->triangles.size();
            counts.vertices += mesh->positions.size();
        }
    }
}

bool anyHas(const FlattenedModel& flattened, std::string_view name)
{
    return std::ranges::any_of(flattened.pieces,
                               [&](const FlattenedModel::Piece& piece) { return piece.mesh->find(name) != nullptr; });
}

} // namespace tessera
