#pragma once

#include "formats/fbx/take.h"

namespace tessera::fbx {

/// As a glTF node has it: scaled, then rotated, then translated.
struct Transform {
    glm::dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};

    [[nodiscard]] glm::dmat4 matrix() const;
    bool operator==(const Transform&) const = default;
};

/// The properties that place a model in its parent, at rest or in one take.
class NodeTransform {
public:
    enum Part {
        Translation,
        Rotation,
        Scaling,
        RotationOffset,
        RotationPivot,
        PreRotation,
        PostRotation,
        ScalingOffset,
        ScalingPivot,
        Parts
    };
    static constexpr std::array<std::string_view, Parts> names = {"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                                                  "RotationOffset",  "RotationPivot", "PreRotation",
                                                                  "PostRotation",    "ScalingOffset", "ScalingPivot"};

    explicit NodeTransform(const Object& model);
    /// The take must outlive the result.
    [[nodiscard]] NodeTransform in(const Take& take) const;

    [[nodiscard]] Transform at(double time) const;
    [[nodiscard]] glm::dvec3 partAt(Part part, double time) const;

    /// Null for each part that the take leaves alone.
    std::array<const Track*, Parts> tracks{};

private:
    const Object* m_model;
    std::array<glm::dvec3, Parts> m_rest{};
    /// Without it, the rotation order and the rotations before and after do not apply.
    bool m_isRotationActive;
    RotationOrder m_order;
};

/// It moves the model's geometry, and not its children.
Transform geometricTransformOf(const Object& model);

} // namespace tessera::fbx
