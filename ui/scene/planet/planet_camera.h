#pragma once

#include "scene/planet/planet_settings.h"
#include "scene/scene.h"

namespace tessera::ui {

/// In radii: the whole planet fits a picture of 45°.
inline constexpr double orbitAltitude = 1.9;

/// Sees what the camera sees, at the settings' own error.
PlanetCamera cameraOf(const PlanetSettings& settings, const PlanetSurface& surface, const glm::ivec2& size);

/// A place for the sun that lights the view from the left.
glm::dvec2 sunLighting(const PlanetSettings& settings);

/// A unit vector. The sun moves west by a degree for each second on the clock.
glm::dvec3 sunDirection(const PlanetSettings& settings, double clock);

void movePlanetCamera(const Gesture& gesture, PlanetSettings& settings, const PlanetSurface& surface,
                      const FrameInput& input);

/// Climbs and crosses to orbit over a spot, and comes down on it.
class Tour {
public:
    explicit Tour(const PlanetSettings& start)
        : m_start(start.camera), m_angles(start.heading, start.pitch), m_sun(start.sun)
    {
    }

    /// Moves the camera and the sun. At the end it turns `flyDown` off.
    void advance(PlanetSettings& settings, const ScenicSpot& spot, double clock, double seconds);

private:
    glm::dvec3 m_start;
    glm::dvec2 m_angles;
    glm::dvec2 m_sun;
    double m_seconds = 0;
};

/// "2.0 m", "12.3 km", "12,105 km".
std::string describeLength(double metres);
std::string describeLocation(const glm::dvec3& camera);

} // namespace tessera::ui
