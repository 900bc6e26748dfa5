#pragma once

#include "scene/settings.h"

#include <tessera/planet.h>

namespace tessera::ui {

enum class PlanetColoring { None, Depth };

class PlanetSettings final : public Settings {
public:
    PlanetSettings();

    [[nodiscard]] std::unique_ptr<Settings> clone() const override { return std::make_unique<PlanetSettings>(*this); }
    [[nodiscard]] const SettingTable& table() const override;
    std::string perform(Command command) override;
    void check(std::uint64_t maxTriangles) const override;
    void prepareForWindow(bool softwareRenderer) override;
    void circle(double degrees) override;
    void takeCamera(const Settings& from) override;

    [[nodiscard]] PlanetOptions options(std::uint64_t maxTriangles) const;
    [[nodiscard]] PlanetViewpoint viewpoint(int pictureHeight) const;

    // The rules of its rows.
    void applyPreset();
    void fitToElevation();
    /// Keeps the planet the same size in the picture when its radius has changed.
    void fitAltitude();
    /// For a camera that was put somewhere: ends the tour, and lets the sun follow.
    void lightCamera();

    PlanetPreset preset = PlanetPreset::Tectonic;
    int seed = int(PlanetOptions().seed);
    double radius = PlanetOptions().radius;
    double relief = PlanetOptions().relief;
    double seaLevel = PlanetOptions().seaLevel;
    double roughness = PlanetOptions().roughness;
    double erosion = 0;
    double ocean = PlanetOptions().ocean;
    ImageRef sketch;
    double temperature = PlanetOptions().temperature;
    double rainfall = PlanetOptions().rainfall;
    ImageRef palette;
    ImageRef heightmap;
    glm::dvec2 heightRange{0};
    double exaggerate = 1;

    int resolution = 512;
    bool autoQuality = false;
    double targetFps = 30;
    bool freeze = false;
    PlanetColoring colorBy = PlanetColoring::None;
    bool atmosphere = true;
    Color skyColor = rgb(0x68a2f0);
    double clouds = 0;
    bool shadows = false;

    /// Latitude, longitude and altitude.
    glm::dvec3 camera{15, 0, 0};
    double heading = 0;
    double pitch = -90;
    /// The latitude and longitude beneath it, at time 0.
    glm::dvec2 sun{0};
    bool flyDown = false;
    /// Setting the camera moves the sun to light it, until the sun is set or the mouse has taken over.
    bool sunFollows = true;

private:
    [[nodiscard]] bool hasElevation() const { return heightmap && heightmap->elevation.metres.pixels; }
    void lookAtRegion(const ElevationMap& map);

    double m_fittedRadius = radius;
};

} // namespace tessera::ui
