#pragma once

#include <tessera/image.h>
#include <tessera/job.h>
#include <tessera/mesh.h>

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_precision.hpp>

#include <memory>

namespace tessera {

/// Decides the kind of land and its colours.
enum class PlanetPreset { Earthlike, Moon, Toy, Terran, Desert, Tectonic };

/// The sets of colours that planetPalette() has.
enum class PaletteName { Earth, Autumn, Rust, Violet, Ash };

/// True heights, row by row from the north, on an even grid of latitudes and longitudes. All must be finite.
struct ElevationMap {
    Image<float> metres;
    /// The outer edges of the pixels, in degrees. East is above west, by at most 360.
    double west = -180;
    double east = 180;
    double south = -90;
    double north = 90;
    /// Of the body that it maps, or 0 if that is not known.
    double radius = 0;

    [[nodiscard]] bool goesRound() const { return east - west == 360; }
    /// Whether there is a map that leaves part of the globe out.
    [[nodiscard]] bool isRegional() const { return metres.pixels && (!goesRound() || south > -90 || north < 90); }

    bool operator==(const ElevationMap&) const = default;
};

struct PlanetOptions {
    PlanetPreset preset = PlanetPreset::Earthlike;
    std::uint32_t seed = 1;
    double radius = 6'371'000; ///< Metres.
    double relief = 0.0014;    ///< No peak is higher, and no trench deeper, than this fraction of the radius.
    double seaLevel = 0;       ///< A fraction of the relief. At −1 there is no sea.
    double roughness = 0.5;    ///< From 0 to 1.
    /// These two images are equirectangular, with north at the top and longitude 0 in the middle. This one gives
    /// the large shape, from −relief at 0 to +relief at 65,535. Noise adds only what is finer than its pixels.
    Image<std::uint16_t> heightMap;
    /// sRGB, in place of the preset's colours.
    Image<glm::u8vec4> colorMap;
    std::uint64_t maxTriangles = defaultMaxTriangles;
    double erosion = 0;   ///< How deep the gullies are that run down every slope, from 0 to 2.
    bool shadows = false; ///< Whether patches come with TerrainPatch::horizons.
    /// In place of `heightMap`. The relief grows to hold it, and around a region the land is the preset's.
    ElevationMap elevation;
    /// The metres at either map's least and greatest values, unless the two are equal.
    glm::dvec2 heightRange{0};
    double exaggeration = 1; ///< Multiplies every height.

    /// For Tectonic: the share of the surface that is below height 0.
    double ocean = 0.65;
    /// For Tectonic, in place of `ocean`: a rough equirectangular map. Blue, black and transparent are sea, brown, red
    /// and white are mountains, and the rest is lowland.
    RgbaImage sketch;
    // These three are for Tectonic, Terran and Desert.
    double temperature = 15; ///< The mean at sea level, in degrees Celsius.
    double rainfall = 1;     ///< From 0 to 3 times the usual.
    /// Ten equal columns, in sRGB: deep water, shallow water, sand, soil, steppe, meadow, forest, tundra, rock and
    /// snow. With none, the colours are the preset's.
    RgbaImage palette;

    bool operator==(const PlanetOptions&) const = default;
};

/// Returns the options that suit a preset.
[[nodiscard]] PlanetOptions planetOptions(PlanetPreset preset);

/// Returns an image for PlanetOptions::palette.
[[nodiscard]] RgbaImage planetPalette(PaletteName name);

/// Where a planet is seen from, and how sharply. The north pole is +Y, and latitude 0, longitude 0 is +Z.
struct PlanetViewpoint {
    double latitude = 0;
    double longitude = 0;
    double altitude = 2; ///< Metres above the ground or sea there.
    double fov = 45;     ///< The degrees that `pixels` span.
    int pixels = 720;
    /// How far the mesh may lie from the true surface. No cell is wider than 16 times this.
    double pixelError = 1;
};

/// One closed mesh with normals and vertex colours, in metres. The sea is a level surface.
struct PlanetMesh {
    Mesh mesh;
    /// A vertex at p lies at origin + rotation × p from the planet's centre.
    glm::dvec3 origin{0};
    glm::dquat rotation{1, 0, 0, 0};
    /// The deepest quadtree level. Level L has 32 × 2^L squares along a cube's edge.
    int depth = 0;
};

/// Returns a closed planet with `resolution` × `resolution` squares on each face of a cube, centred on the origin.
/// Throws OptionError, or LimitError before allocating.
[[nodiscard]] PlanetMesh makePlanet(const PlanetOptions& options, int resolution, const JobControl& job = {});

/// Returns a closed planet that is refined around a viewpoint, in all directions. The origin is on the ground beneath
/// it, +Y is up and −Z is north. Throws OptionError or LimitError.
[[nodiscard]] PlanetMesh makePlanet(const PlanetOptions& options, const PlanetViewpoint& viewpoint,
                                    const JobControl& job = {});

/// Returns how many triangles makePlanet() would make for that viewpoint. Counting takes over half as long as making
/// them.
[[nodiscard]] std::uint64_t planetTriangleCount(const PlanetOptions& options, const PlanetViewpoint& viewpoint,
                                                const JobControl& job = {});

} // namespace tessera
