#pragma once

#include <tessera/formats.h>
#include <tessera/planet.h>

// Elevation into a planet, and the planet out to an engine or a printer. Link with Tessera::formats.

namespace tessera {

/// Reads an image as a PlanetOptions::heightMap, with no colour management. Throws as decodeImage() does.
[[nodiscard]] Image<std::uint16_t> readPlanetHeights(const std::filesystem::path& path, Diagnostics& warnings);

struct ElevationResult {
    ElevationMap map;
    Diagnostics warnings;
    /// Every file that was read, the one that was named first.
    std::vector<std::filesystem::path> inputs;
};

/// An elevation file does not say what its heights are in, and there is reason to doubt that they are metres.
class UnknownUnitError : public FileError {
public:
    using FileError::FileError;
};

inline constexpr std::size_t defaultMaxElevationPixels = std::size_t{1} << 27;

/// Returns the extensions of elevation files, in lower case: ".tif", ".hgt" and so on.
[[nodiscard]] std::span<const std::string_view> elevationExtensions();

/// The first band of a file that is signed, floating-point, scaled or georeferenced; nothing for an ordinary image.
/// Holes are filled, and a map of more than `maxPixels` is reduced. GDAL is loaded by the first file that needs it.
/// Of the options, the folders and `heightUnit` apply. While it reads, GDAL's drivers for other kinds of file are taken
/// off its list, also for the rest of your program. Throws FileError, or Error if GDAL is not installed.
[[nodiscard]] std::optional<ElevationResult> readElevation(const std::filesystem::path& path,
                                                           const JobControl& job = {},
                                                           std::size_t maxPixels = defaultMaxElevationPixels,
                                                           const ReadOptions& options = {});

/// A rectangle of ground, laid flat by the azimuthal equidistant projection. In a mesh +X is east, −Z is north, and Y
/// is the height above the planet's radius.
struct PlanetRegion {
    double latitude = 0;
    double longitude = 0;
    double side = 10'000; ///< Metres from west to east, up to the planet's diameter.
    /// From west to east and from north to south. Each is a file, STEM_x0_y0 and so on.
    glm::ivec2 tiles{1};
    /// Metres from south to north. Without it the region is a square.
    std::optional<double> northSide;

    [[nodiscard]] glm::dvec2 sides() const { return {side, northSide.value_or(side)}; }
};

/// Returns the largest region that lies within the planet's elevation. Returns nothing if it has none, or if that
/// covers more than a region can.
[[nodiscard]] std::optional<PlanetRegion> regionOfElevation(const PlanetOptions& planet);

/// A solid for a printer. Lengths are in millimetres.
struct PlanetPrint {
    /// A globe's largest size, or the longer side of a region.
    double diameter = 100;
    /// A globe is hollow unless this is 0. A region gets this much below its lowest point, or 3 if it is 0.
    double wall = 0;
    /// The width of a hole at the south pole of a hollow globe.
    double opening = 0;
    /// In place of `wall`: its thickness where the planet is brightest and where it is darkest.
    glm::dvec2 lithophane{0};
    /// For a region of true elevation: all that is below sea level becomes level water. Otherwise it keeps its depth,
    /// since a file does not tell dry land there from the seabed.
    bool levelsSea = false;
};

struct PlanetMeshOptions {
    /// With none, the whole globe, centred on the origin.
    std::optional<PlanetRegion> region;
    /// Squares along a cube's face or a tile, unless there are budgets.
    int resolution = 256;
    /// The most triangles, of all tiles together, with a print's walls and floor. Several, the largest first, give
    /// files STEM_LOD0 and so on.
    std::vector<std::uint64_t> budgets;
    /// Texels along a face or a tile of colour, normal and roughness maps. At 0 there are vertex colours instead.
    int bake = 0;
    std::optional<PlanetPrint> print;
};

inline constexpr std::array<std::string_view, 8> splatMaterials = {"soil",   "grass", "forest", "sand",
                                                                   "tundra", "scree", "rock",   "snow"};

struct PlanetMapOptions {
    enum class Kind {
        Height,
        Color,
        Normal,
        /// The weights of splatMaterials, four to an RGBA image. At each pixel the eight sum to 255.
        Splat,
        /// 255 on the sea, lakes and rivers, and 0 on land.
        Water,
        /// 16 bits of the area that drains through a pixel, which is 10 to the power of value / 4096 square metres.
        Flow,
    };

    /// With none, the whole globe as an equirectangular image.
    std::optional<PlanetRegion> region;
    Kind kind = Kind::Height;
    /// Of each tile, whose outer samples lie on its edges.
    glm::ivec2 size{1025};
};

struct PlanetMeshReport {
    /// All tiles of one level of detail.
    struct Level {
        std::uint64_t triangles = 0;
        std::uint64_t vertices = 0;
        /// For a budget: the worst height error that was found, in the planet's metres.
        std::optional<double> maxError;
    };

    std::vector<Level> levels;
    /// Of the box around the first level.
    glm::dvec3 size{0};
    WriteReport written;
    /// Each level, if there is no path to write to and the area is not cut into tiles.
    std::vector<Model> models;
};

struct PlanetMapReport {
    /// The metres at 0 and at 65,535 of every tile of a height map.
    glm::dvec2 heightRange{0};
    /// Metres between samples, to the east and to the south; for the globe, at its equator.
    glm::dvec2 spacing{0};
    WriteReport written;
};

/// These throw the OptionError or LimitError that the export would, at once.
void validate(const PlanetMeshOptions& mesh, const PlanetOptions& planet);
void validate(const PlanetMapOptions& map, const PlanetOptions& planet);

/// Returns the triangles of the first level, in all tiles. For a print the count is only near.
[[nodiscard]] double planetTriangleEstimate(const PlanetMeshOptions& mesh);

/// Returns a model of a mesh with vertex colours, ready to be written to `destination`. For glTF it gets a matte
/// material, as it would be metal without one.
[[nodiscard]] Model planetModel(Mesh mesh, const std::filesystem::path& destination,
                                const std::string& name = "planet");

/// Builds a planet's mesh and writes it in any format of writeModel(); a print is Z-up. All its files are replaced
/// together, or none is. With an empty path, it only returns the report. Throws as writeModel() does.
PlanetMeshReport exportPlanetMesh(const PlanetOptions& planet, const PlanetMeshOptions& mesh,
                                  const std::filesystem::path& path, const WriteOptions& options = {},
                                  const JobControl& job = {});

/// Writes a map of the planet as ".png", with 16 bits for heights, which may also be raw and little-endian as ".r16".
/// A splat map is STEM_0.png and STEM_1.png, with the names in STEM.json. The top row is the north. Of `options`, only
/// those on replacing files apply. With an empty path, it only returns the report. Throws as writeModel() does.
PlanetMapReport exportPlanetMap(const PlanetOptions& planet, const PlanetMapOptions& map,
                                const std::filesystem::path& path, const WriteOptions& options = {},
                                const JobControl& job = {});

struct PlanetCoverReport {
    std::uint64_t rows = 0;
    WriteReport written;
};

/// Throws the OptionError or LimitError that exportPlanetCover() would, at once.
void validateCover(const PlanetRegion& region, const PlanetOptions& planet);

/// Writes a CSV table of the trees and rocks in a region, which are those that the window shows. Its columns are the
/// kind, the metres east, north and up in the region's mesh, the latitude, the longitude, and the size in metres.
/// The region's tiles are ignored. Otherwise it is as exportPlanetMap().
PlanetCoverReport exportPlanetCover(const PlanetOptions& planet, const PlanetRegion& region,
                                    const std::filesystem::path& path, const WriteOptions& options = {},
                                    const JobControl& job = {});

} // namespace tessera
