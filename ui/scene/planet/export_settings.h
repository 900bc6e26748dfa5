#pragma once

#include "scene/scene.h"

#include <tessera/planet_tileset.h>

namespace tessera::ui {

/// What to make of a planet. The export dialog and the flags of `tessera planet` are both made from its table.
class PlanetExportSettings final : public Settings {
public:
    enum class Product { AsShown, Mesh, Map, Print, Tileset, Cover };

    [[nodiscard]] std::unique_ptr<Settings> clone() const override
    {
        return std::make_unique<PlanetExportSettings>(*this);
    }
    [[nodiscard]] const SettingTable& table() const override;
    /// Only the planet can tell; see prepare().
    void check(std::uint64_t /*maxTriangles*/) const override {}

    [[nodiscard]] PlanetMeshOptions meshOptions() const;
    [[nodiscard]] PlanetMapOptions mapOptions() const;
    /// Throws OptionError if `moreRegions` cannot be read.
    [[nodiscard]] PlanetTilesetOptions tilesetOptions() const;
    [[nodiscard]] std::optional<PlanetRegion> chosenRegion() const;
    /// For any product but AsShown. Throws OptionError or LimitError.
    [[nodiscard]] Export prepare(const PlanetOptions& planet) const;

    /// Chooses it, and for a map a size that has square pixels.
    void takeRegion(const PlanetRegion& wanted);

    Product product = Product::AsShown;
    bool onlyRegion = false;
    glm::dvec3 region{0, 0, PlanetRegion().side};
    std::optional<double> northSide;
    glm::dvec2 tiles{1};

    /// As parseRegion() takes them.
    Patterns moreRegions;
    std::optional<double> groundError;
    int globeDepth = PlanetTilesetOptions().globeDepth;
    int tileSize = PlanetTilesetOptions().tileSize;

    Counts budget;
    int resolution = PlanetMeshOptions().resolution;
    int bake = 1024;

    PlanetMapOptions::Kind map = PlanetMapOptions::Kind::Height;
    glm::dvec2 size{4096, 2048};

    double diameter = PlanetPrint().diameter;
    double wall = 0;
    double opening = 0;
    glm::dvec2 lithophane{0};
    bool levelSea = false;
};

/// Of "LAT,LON,WIDTH" or "LAT,LON,WIDTHxHEIGHT". Throws OptionError.
PlanetRegion parseRegion(const std::string& text);

/// "1,203 tiles in 1,207 files, about 180 MB, with the ground within 2 m".
std::string describeTileset(const PlanetTilesetForecast& forecast);

/// "1025x1025 samples 19.5 m apart, from 480 to 3001 m high": what an engine asks for when it imports the map.
std::string describeMap(const PlanetMapOptions& map, const PlanetMapReport& report);

} // namespace tessera::ui
