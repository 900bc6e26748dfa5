#include "formats/flattened_model.h"

#include "model/animation.h"
#include "model/deformation.h"
#include "model/hierarchy.h"

#include <tessera/pose.h>

#include <algorithm>

namespace tessera {

FlattenedModel::FlattenedModel(const Model& model, const Pose* pose)
{
    const Pose rest = pose ? *pose : samplePose(model);
    const std::vector<Placement> placed = placements(model);
    for (std::size_t index = 0; index < placed.size(); ++index) {
        const Placement& placement = placed[index];
        const Shape& shape = model.shapes[placement.shape];
        const Deformation deformation = deformationOf(model, placement, rest);
        const bool nodeHasName = placement.node >= 0 && !model.nodes[placement.node].name.empty();
        for (std::size_t number = 0; number < shape.primitives.size(); ++number) {
            const Primitive& primitive = shape.primitives[number];
            const Mesh* mesh = &primitive.mesh;
            if (mesh->triangles.empty())
                continue;
            if (!leavesInPlace(deformation, *mesh))
                mesh = &m_moved.emplace_back(deformed(*mesh, deformation));
            pieces.push_back({mesh, primitive.material, index, placement.node, placement.shape, number,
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
