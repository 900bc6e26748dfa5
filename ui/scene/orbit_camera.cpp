#include "scene/orbit_camera.h"

#include <glm/gtc/matrix_transform.hpp>

namespace tessera::ui {
namespace {

double halfView(double fov)
{
    return std::tan(glm::radians(fov) / 2);
}

} // namespace

Camera orbitCamera(const Settings& settings, const OrbitTarget& target)
{
    const glm::dvec3 eye(settings.pan * target.radius, target.distance);
    glm::dmat4 view = glm::translate(glm::dmat4(1), -eye);
    view = glm::rotate(view, glm::radians(settings.orbit.y + target.tilt), {1, 0, 0});
    view = glm::rotate(view, glm::radians(-settings.orbit.x), {0, 1, 0});
    const double farPlane = (target.distance + target.reach) * 1.01;
    const double clearance = target.distance - target.reach;
    return {.view = glm::translate(view, -target.centre),
            .fov = settings.fov,
            .nearPlane = clearance > 0 ? std::max(clearance / 2, farPlane * 1e-7) : target.distance / 100,
            .farPlane = farPlane};
}

double narrowHalfView(const Settings& settings, const glm::ivec2& size)
{
    return halfView(settings.fov) * std::min(1.0, double(size.x) / size.y);
}

void moveOrbitCamera(const Gesture& gesture, Settings& settings, const OrbitTarget& target, const glm::ivec2& size,
                     double turnRate)
{
    const glm::dvec2 heights = gesture.movement / double(size.y);
    switch (gesture.kind) {
    case Gesture::Kind::Turn:
    case Gesture::Kind::Tilt:
        settings.orbit = {std::remainder(settings.orbit.x - heights.x * 150 * turnRate, 360),
                          std::clamp(settings.orbit.y + heights.y * 150 * turnRate, -90.0, 90.0)};
        break;
    case Gesture::Kind::Pan: {
        const double viewHeight = 2 * halfView(settings.fov) * target.distance / target.radius;
        settings.pan = glm::clamp(settings.pan + heights * glm::dvec2(-1, 1) * viewHeight * turnRate, -1000.0, 1000.0);
        break;
    }
    case Gesture::Kind::Zoom:
        settings.zoom = std::clamp(settings.zoom * std::pow(1.15, gesture.movement.y), 0.001, 1000.0);
        break;
    case Gesture::Kind::FrameAll:
        settings.orbit = settings.pan = glm::dvec2(0);
        settings.zoom = 1;
        break;
    case Gesture::Kind::Pick:
    case Gesture::Kind::Focus:
    case Gesture::Kind::Divide:
    case Gesture::Kind::Stroke:
    case Gesture::Kind::Travel:
    case Gesture::Kind::Climb:
        break;
    }
}

Ray rayThrough(const Camera& camera, const Rect& rect, const glm::dvec2& pixel)
{
    const glm::dvec2 fromCentre = pixel - glm::dvec2(rect.origin) - glm::dvec2(rect.size) / 2.0;
    const glm::dvec2 slope = fromCentre * (2 * halfView(camera.fov) / rect.size.y);
    const glm::dmat4 toWorld = glm::inverse(camera.view);
    return {toWorld[3], glm::normalize(glm::dmat3(toWorld) * glm::dvec3(slope.x, -slope.y, -1))};
}

std::optional<double> hitSphere(const Ray& ray, const glm::dvec3& centre, double radius)
{
    const double along = glm::dot(centre - ray.origin, ray.direction);
    const double miss = glm::distance(ray.origin + ray.direction * along, centre);
    if (miss > radius || along < 0)
        return std::nullopt;
    return along - std::sqrt(radius * radius - miss * miss);
}

std::optional<MeshHit> hitMesh(const Ray& ray, const Mesh& mesh, bool hasBacks)
{
    std::optional<MeshHit> nearest;
    for (const glm::uvec3& triangle : mesh.triangles) {
        const glm::dvec3 a = glm::dvec3(mesh.positions[triangle.x]) - ray.origin;
        const glm::dvec3 b = glm::dvec3(mesh.positions[triangle.y]) - ray.origin;
        const glm::dvec3 c = glm::dvec3(mesh.positions[triangle.z]) - ray.origin;
        // The ray goes through if it passes all three sides on the same hand.
        const glm::dvec3 hands = ray.direction * glm::dmat3(glm::cross(b, c), glm::cross(c, a), glm::cross(a, b));
        const double whole = hands.x + hands.y + hands.z;
        if (whole == 0 || (whole > 0 && !hasBacks) || glm::any(glm::lessThan(hands * whole, glm::dvec3(0))))
            continue;
        const double distance = glm::dot(a, glm::cross(b, c)) / whole;
        if (distance > 0 && (!nearest || distance < nearest->distance))
            nearest = {distance, glm::normalize(glm::cross(b - a, c - a))};
    }
    return nearest;
}

} // namespace tessera::ui
