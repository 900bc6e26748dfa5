#pragma once

#include "scene/scene.h"

namespace tessera::ui {

/// What an orbiting camera looks at.
struct OrbitTarget {
    glm::dvec3 centre{0};
    /// The unit of `pan`.
    double radius = 1;
    /// From the camera to the centre, with the zoom applied.
    double distance = 3;
    /// Everything drawn lies within this of the centre.
    double reach = 1;
    /// In degrees: how far the camera looks down before it is orbited.
    double tilt = 0;
};

Camera orbitCamera(const Settings& settings, const OrbitTarget& target);

/// The tangent of half the field of view across a view's shorter side.
double narrowHalfView(const Settings& settings, const glm::ivec2& size);

/// Carries out the gestures that need nothing of the scene. `turnRate` slows turning down, for close-ups.
void moveOrbitCamera(const Gesture& gesture, Settings& settings, const OrbitTarget& target, const glm::ivec2& size,
                     double turnRate = 1);

struct Ray {
    glm::dvec3 origin;
    glm::dvec3 direction; ///< Of length 1.
};

Ray rayThrough(const Camera& camera, const Rect& rect, const glm::dvec2& pixel);

/// How far along the ray it enters the sphere, if it does.
std::optional<double> hitSphere(const Ray& ray, const glm::dvec3& centre, double radius);

struct MeshHit {
    double distance = 0;
    glm::dvec3 normal{0};
};

/// The same for the nearest triangle.
std::optional<MeshHit> hitMesh(const Ray& ray, const Mesh& mesh, bool hasBacks);

} // namespace tessera::ui
