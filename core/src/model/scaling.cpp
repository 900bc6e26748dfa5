#include "model/scaling.h"

namespace tessera::inline models {
namespace {

void multiply(std::span<float> values, double factor)
{
    for (float& value : values)
        value = float(value * factor);
}

void scaleTranslation(glm::dmat4& matrix, double factor)
{
    matrix[3] *= glm::dvec4(factor, factor, factor, 1);
}

void scaleMesh(Mesh& mesh, double factor)
{
    multiply({reinterpret_cast<float*>(mesh.positions.data()), 3 * mesh.positions.size()}, factor);
    for (MorphTarget& target : mesh.morphTargets) {
        if (Attribute* offsets = target.find(attribute::position))
            multiply(offsets->values, factor);
    }
}

} // namespace

void scaleLengths(Model& model, double factor)
{
    for (Shape& shape : model.shapes) {
        for (Primitive& primitive : shape.primitives)
            scaleMesh(primitive.mesh, factor);
    }
    for (Node& node : model.nodes) {
        node.translation *= factor;
        if (node.matrix)
            scaleTranslation(*node.matrix, factor);
        for (Instance& instance : node.instances)
            instance.translation = glm::dvec3(instance.translation) * factor;
    }
    for (Skin& skin : model.skins) {
        for (glm::dmat4& matrix : skin.inverseBindMatrices)
            scaleTranslation(matrix, factor);
    }
    for (Clip& clip : model.clips) {
        for (Channel& channel : clip.channels) {
            if (channel.property == Channel::Property::Translation)
                multiply(channel.values, factor);
        }
    }
}

void scaleRoots(Model& model, double factor)
{
    const glm::dmat4 enlargement(glm::dmat3{factor});
    for (Node& node : model.nodes) {
        if (node.parent >= 0)
            continue;
        node.translation *= factor;
        node.scale *= factor;
        if (node.matrix)
            node.matrix = enlargement * *node.matrix;
    }
    for (Clip& clip : model.clips) {
        for (Channel& channel : clip.channels) {
            const bool isLength =
                channel.property == Channel::Property::Translation || channel.property == Channel::Property::Scale;
            if (isLength && model.nodes[channel.node].parent < 0)
                multiply(channel.values, factor);
        }
    }
}

} // namespace tessera::inline models
