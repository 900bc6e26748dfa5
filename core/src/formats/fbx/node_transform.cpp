#include "formats/fbx/node_transform.h"

#include <glm/gtc/matrix_transform.hpp>

namespace tessera::fbx {

glm::dmat4 Transform::matrix() const
{
    return glm::scale(glm::translate(glm::dmat4(1), translation) * glm::mat4_cast(rotation), scale);
}

NodeTransform::NodeTransform(const Object& model)
    : m_model(&model),
      m_isRotationActive(model.number("RotationActive", 1) != 0 && model.number("RotationSpaceForLimitOnly", 0) == 0),
      m_order(m_isRotationActive ? rotationOrder(model.number("RotationOrder", 0)) : xyz)
{
    for (std::size_t part = 0; part < Parts; ++part)
        m_rest[part] = model.vector(names[part], part == Scaling ? 1 : 0);
}

NodeTransform NodeTransform::in(const Take& take) const
{
    NodeTransform animated = *this;
    for (std::size_t part = 0; part < Parts; ++part)
        animated.tracks[part] = take.find(*m_model, names[part]);
    return animated;
}

glm::dvec3 NodeTransform::partAt(Part part, double time) const
{
    return tracks[part] ? tracks[part]->valueAt(time, m_rest[part], m_order) : m_rest[part];
}

// The FBX SDK's manual gives the product T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹.
Transform NodeTransform::at(double time) const
{
    const auto part = [&](Part which) { return partAt(which, time); };
    Transform result{.rotation = fromEuler(part(Rotation), m_order), .scale = part(Scaling)};
    if (m_isRotationActive)
        result.rotation =
            fromEuler(part(PreRotation)) * result.rotation * glm::conjugate(fromEuler(part(PostRotation)));
    const glm::dvec3 scaledOrigin = part(ScalingOffset) + part(ScalingPivot) * (1.0 - result.scale);
    const glm::dvec3 pivot = part(RotationPivot);
    result.translation = part(Translation) + part(RotationOffset) + pivot + result.rotation * (scaledOrigin - pivot);
    return result;
}

Transform geometricTransformOf(const Object& model)
{
    return {model.vector("GeometricTranslation"), fromEuler(model.vector("GeometricRotation")),
            model.vector("GeometricScaling", 1)};
}

} // namespace tessera::fbx
