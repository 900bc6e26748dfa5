#include <tessera/pose.h>

#include "model/animation.h"
#include "model/deformation.h"
#include "model/hierarchy.h"
#include "model/validation.h"

#include <tessera/error.h>

namespace tessera {

Pose poseAt(const Model& model, int clip, double seconds)
{
    validate(model, Validation::Structure);
    if (clip < -1 || clip >= int(model.clips.size()))
        throw OptionError("The model has no clip " + std::to_string(clip) + ".");
    if (std::isnan(seconds))
        throw OptionError("The time to pose the model at is not a number.");
    return samplePose(model, clip < 0 ? nullptr : &model.clips[clip], seconds);
}

std::vector<PosedShape> poseShapes(const Model& model, const Pose& pose)
{
    validate(model, Validation::Structure);
    if (pose.world.size() != model.nodes.size() || pose.morphWeights.size() != model.nodes.size())
        throw OptionError("The pose does not have an entry for each node of the model.");
    std::vector<PosedShape> shapes;
    const std::vector<bool> isVisible = findVisible(model.nodes);
    for (const Placement& placement : placements(model))
        shapes.push_back({placement.shape, placement.node, deformationOf(model, placement, pose),
                          placement.node < 0 || isVisible[placement.node]});
    return shapes;
}

Model posed(const Model& model, const Pose& pose)
{
    validate(model, Validation::Geometry);
    Model statue{.materials = model.materials, .source = model.source};
    for (const PosedShape& placed : poseShapes(model, pose)) {
        if (!placed.visible)
            continue;
        const Shape& shape = model.shapes[placed.shape];
        Shape& copy = statue.shapes.emplace_back(Shape{.name = shape.name, .sourceId = shape.sourceId});
        for (const Primitive& primitive : shape.primitives) {
            // Points and lines are in the source alone, where they cannot be moved.
            if (primitive.mesh.triangles.empty())
                continue;
            Mesh mesh = deformed(primitive.mesh, placed.deformation);
            mesh.influences = {};
            mesh.influencesPerVertex = 0;
            copy.primitives.push_back({std::move(mesh), primitive.material, primitive.sourceId});
        }
    }
    return statue;
}

} // namespace tessera
