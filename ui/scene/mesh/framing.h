#pragma once

#include <tessera/pose.h>

namespace tessera::ui {

/// A sphere around a model, wherever a clip takes it. The scene shows that as the unit sphere.
struct Framing {
    glm::dvec3 centre{0};
    double radius = 1;
    /// The height of the lowest point.
    double floor = 0;
    /// The node that the sphere goes along with, over the ground; −1 if it stands still.
    int root = -1;

    /// How far the sphere has been taken from `centre`.
    [[nodiscard]] glm::dvec3 travelIn(const Pose& pose) const;
    [[nodiscard]] glm::dmat4 toUnitSphere(const Pose& pose) const;
};

/// With `follows`, it has a root if the clip takes the model anywhere.
Framing findFraming(const Model& model, int clip, bool follows);

} // namespace tessera::ui
