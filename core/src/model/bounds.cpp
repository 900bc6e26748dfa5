#include "model/bounds.h"

#include "model/animation.h"
#include "model/deformation.h"
#include "model/validation.h"

#include <tessera/inspect.h>

namespace tessera {

Box models::boxOf(const Shape& shape)
{
    Box box;
    for (const Primitive& primitive : shape.primitives) {
        for (const glm::vec3& position : primitive.mesh.positions)
            box.add(position);
    }
    return box;
}

Box models::roughBounds(const Model& model)
{
    std::vector<Box> boxes(model.shapes.size());
    std::ranges::transform(model.shapes, boxes.begin(), boxOf);
    const Pose rest = samplePose(model);
    Box whole;
    for (const Placement& placement : placements(model)) {
        const Box& box = boxes[placement.shape];
        const Deformation deformation = deformationOf(model, placement, rest);
        const glm::dmat4& matrix = deformation.bones.empty() ? deformation.world : deformation.bones[0];
        for (int corner = 0; corner < 8 && !box.isEmpty(); ++corner)
            whole.add(matrix * glm::dvec4(glm::mix(box.low, box.high, bitsOf(corner)), 1));
    }
    return whole;
}

glm::dvec3 sizeAtRest(const Model& model)
{
    validate(model, Validation::Structure);
    return roughBounds(model).size();
}

double longestSide(const Model& model)
{
    const glm::dvec3 size = sizeAtRest(model);
    return std::max({size.x, size.y, size.z});
}

} // namespace tessera
