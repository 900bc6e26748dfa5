#include "scene/planet/planet_camera.h"

#include "base/globe.h"
#include "base/text.h"
#include "scene/orbit_camera.h"

#include <fmt/format.h>

namespace tessera::ui {
namespace {

glm::dmat3 rotationOf(const PlanetSettings& settings)
{
    const glm::dvec3 up = directionOf(settings.camera);
    const glm::dvec3 ahead = bearingAt(settings.camera, settings.heading);
    const glm::dvec3 forward =
        ahead * std::cos(glm::radians(settings.pitch)) + up * std::sin(glm::radians(settings.pitch));
    const glm::dvec3 right = glm::cross(ahead, up);
    return glm::transpose(glm::dmat3(right, glm::cross(right, forward), -forward));
}

/// How many degrees below level the horizon lies.
double dip(const PlanetSettings& settings)
{
    return glm::degrees(std::acos(settings.radius / (settings.radius + settings.camera.z)));
}

/// Of someone who stands on the ground.
double eyeHeight(const PlanetSettings& settings)
{
    return std::min(2.0, settings.radius / 100);
}

void keepGroundInView(PlanetSettings& settings)
{
    settings.pitch = std::clamp(settings.pitch, -90.0, std::max(-90.0, 0.4 * settings.fov - 1.5 * dip(settings)));
}

/// Moves the camera over the globe to be above `target`.
void glide(PlanetSettings& settings, const glm::dvec3& target)
{
    const glm::dvec3 ahead = bearingAt(settings.camera, settings.heading);
    const glm::dvec2 place = placeOf(target);
    // From orbit, north stays where it was. Lower down, or over a pole, the camera goes straight on.
    if (settings.camera.z < 0.2 * settings.radius || std::abs(place.x) > 75) {
        const glm::dvec3 carried =
            glm::dquat(directionOf(settings.camera), glm::normalize(target)) * ahead * frameAt(place);
        settings.heading = glm::degrees(std::atan2(carried.x, -carried.z));
    }
    settings.camera = {place, settings.camera.z};
}

/// By angles to the right and ahead. The altitude stays, so the camera follows the ground.
void travel(PlanetSettings& settings, const glm::dvec2& angles)
{
    glide(settings, directionOf(settings.camera) + bearingAt(settings.camera, settings.heading) * angles.y +
                        bearingAt(settings.camera, settings.heading + 90) * angles.x);
}

void zoom(const Gesture& gesture, PlanetSettings& settings, const PlanetSurface& surface, const glm::ivec2& size)
{
    const double before = std::max(settings.camera.z, surface.lowestAltitude());
    const double after =
        std::clamp(before * std::pow(0.78, gesture.movement.y), surface.lowestAltitude(), 50 * settings.radius);
    const glm::dvec3 up = directionOf(settings.camera);
    const double ground = surface.radiusAt(up);
    const glm::dvec3 ray =
        rayThrough({glm::dmat4(rotationOf(settings)), settings.fov}, {.size = size}, gesture.position).direction;
    // Along the ray through the cursor, so that what it points at stays under it.
    if (const double falling = -glm::dot(ray, up); hitSphere({up * (ground + before), ray}, glm::dvec3(0), ground))
        glide(settings, up * (ground + before) + ray * (before - after) / std::max(falling, 0.1));
    settings.camera.z = after;
    if (after > before)
        keepGroundInView(settings);
}

/// Metres a second: a brisk walk at eye height, and above that the faster the higher.
double speedAt(const PlanetSettings& settings, const PlanetSurface& surface)
{
    return 1.1 * std::clamp(settings.camera.z, 2 * surface.lowestAltitude(), 0.6 * settings.radius);
}

void climb(double seconds, PlanetSettings& settings, const PlanetSurface& surface)
{
    const double before = std::max(settings.camera.z, surface.lowestAltitude());
    const double lowest = std::max(std::min(before, eyeHeight(settings)), surface.lowestAltitude());
    const double dipBefore = dip(settings);
    settings.camera.z = std::max(std::min(before * std::exp(1.1 * seconds), 50 * settings.radius), lowest);
    // A camera that looks above the ground sinks with the horizon, and does not snap to it.
    const double gentle = std::max(settings.pitch - 3 * std::max(dip(settings) - dipBefore, 0.0), -90.0);
    keepGroundInView(settings);
    settings.pitch = std::max(settings.pitch, gentle);
}

/// Evenly along a great circle, even between antipodes.
glm::dvec2 between(const glm::dvec2& from, const glm::dvec2& to, double along)
{
    return placeOf(glm::slerp(glm::dquat(1, 0, 0, 0), glm::dquat(directionOf(from), directionOf(to)), along) *
                   directionOf(from));
}

} // namespace

PlanetCamera cameraOf(const PlanetSettings& settings, const PlanetSurface& surface, const glm::ivec2& size)
{
    PlanetCamera camera = surface.cameraAt(settings.viewpoint(size.y));
    camera.frustum = {rotationOf(settings), glm::dvec2(size) / 2.0 / camera.pixelsPerRadian};
    return camera;
}

glm::dvec2 sunLighting(const PlanetSettings& settings)
{
    // A low sun shows the shape of the land, and a high one leaves little of the globe in the dark.
    const double high = glm::smoothstep(0.0, 0.5, settings.camera.z / settings.radius);
    const double elevation = glm::radians(std::lerp(settings.atmosphere ? 26.0 : 18.0, 47.0, high));
    return placeOf(directionOf(settings.camera) * std::sin(elevation) +
                   bearingAt(settings.camera, settings.heading - std::lerp(115.0, 70.0, high)) * std::cos(elevation));
}

glm::dvec3 sunDirection(const PlanetSettings& settings, double clock)
{
    return directionOf(settings.sun - glm::dvec2(0, clock));
}

void movePlanetCamera(const Gesture& gesture, PlanetSettings& settings, const PlanetSurface& surface,
                      const FrameInput& input)
{
    const glm::dvec2 heights = gesture.movement / double(input.size.y);
    settings.flyDown = settings.sunFollows = false;
    if (gesture.kind == Gesture::Kind::Turn || gesture.kind == Gesture::Kind::Pan) {
        // Looking level, the ground under the cursor is further off than the altitude.
        const double reach = std::max(settings.camera.z, surface.lowestAltitude()) /
                             std::max(-std::sin(glm::radians(settings.pitch)), 0.15);
        const glm::dvec2 angles =
            heights * std::min(2 * std::tan(glm::radians(settings.fov) / 2) * reach / settings.radius, 3.0);
        travel(settings, {-angles.x, angles.y});
    } else if (gesture.kind == Gesture::Kind::Tilt) {
        settings.heading = std::remainder(settings.heading - heights.x * 100, 360);
        settings.pitch = std::clamp(settings.pitch - heights.y * 120, -90.0, 90.0);
    } else if (gesture.kind == Gesture::Kind::Zoom) {
        zoom(gesture, settings, surface, input.size);
    } else if (gesture.kind == Gesture::Kind::Travel) {
        travel(settings, gesture.movement * speedAt(settings, surface) / settings.radius);
    } else if (gesture.kind == Gesture::Kind::Climb) {
        climb(gesture.movement.y, settings, surface);
    } else if (gesture.kind == Gesture::Kind::FrameAll) {
        const double slope = narrowHalfView(settings, input.size);
        settings.camera.z =
            settings.radius * (1.11 * (surface.radiusOf(1) / settings.radius) * std::sqrt(1 + 1 / (slope * slope)) - 1);
        settings.heading = 0;
        settings.pitch = -90;
        settings.sun = placeOf(directionOf(sunLighting(settings) + glm::dvec2(0, input.clock)));
    }
}

void Tour::advance(PlanetSettings& settings, const ScenicSpot& spot, double clock, double seconds)
{
    constexpr double length = 30;
    settings.sunFollows = false;
    m_seconds = std::clamp(m_seconds + seconds, 0.0, length);
    const double climbed = glm::smoothstep(0.0, 4.0, m_seconds);
    const double crossed = glm::smoothstep(m_start.z > settings.radius ? 0.0 : 2.5, 6.5, m_seconds);
    const double fallen = glm::smoothstep(4.0, length, m_seconds);

    // Altitude changes by ratios, which the eye takes as an even speed.
    const double lowest = eyeHeight(settings);
    const double top =
        std::max(m_start.z, lowest) * std::pow(orbitAltitude * settings.radius / std::max(m_start.z, lowest), climbed);
    settings.camera = {between(m_start, spot.place, crossed), top * std::pow(lowest / top, fallen)};
    settings.heading = std::remainder(
        m_angles.x + std::remainder(spot.heading - m_angles.x, 360) * glm::smoothstep(2.0, 11.0, m_seconds), 360);
    const double horizonInView = -dip(settings) - 0.3 * settings.fov * (1 - glm::smoothstep(0.3, 0.8, fallen));
    const double descending = std::lerp(-90.0, horizonInView, glm::smoothstep(80.0, 25.0, dip(settings)));
    settings.pitch = std::clamp(std::lerp(m_angles.y, descending, climbed), -90.0, 90.0);
    settings.sun = between(m_sun, sunLighting(settings) + glm::dvec2(0, clock), crossed);
    if (m_seconds == length) {
        settings.camera = {spot.place, lowest};
        settings.flyDown = false;
    }
}

std::string describeLength(double metres)
{
    if (metres < 1)
        return fmt::format("{:.2g} m", metres);
    if (metres >= 1e5)
        return groupDigits(std::round(metres / 1e3)) + " km";
    return metres >= 1e3 ? fmt::format("{:.1f} km", metres / 1e3)
                         : fmt::format("{:.{}f} m", metres, metres < 100 ? 1 : 0);
}

std::string describeLocation(const glm::dvec3& camera)
{
    const double longitude = std::remainder(camera.y, 360);
    return fmt::format("{:.4f}° {}   {:.4f}° {}   altitude {}", std::abs(camera.x), camera.x < 0 ? 'S' : 'N',
                       std::abs(longitude), longitude < 0 ? 'W' : 'E', describeLength(camera.z));
}

} // namespace tessera::ui
