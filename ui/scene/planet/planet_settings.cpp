#include "scene/planet/planet_settings.h"

#include "base/limits.h"
#include "scene/image_file.h"
#include "scene/planet/planet_camera.h"

#include <fmt/format.h>

#include <utility>

namespace tessera::ui {
namespace {

/// A frozen mesh would not show the change.
void unfreeze(Settings& settings)
{
    static_cast<PlanetSettings&>(settings).freeze = false;
}

void addTerrainSettings(SettingTable& table)
{
    const std::string ofPreset = "the preset's";
    table.beginGroup({.title = "Terrain", .onChange = unfreeze});
    table.add(&PlanetSettings::preset, {.name = "preset",
                                        .label = "Preset",
                                        .help = "The kind of planet. It also sets the radius, relief, sea level, "
                                                "roughness, erosion, air, clouds and shadows",
                                        .choices = {"earthlike", "moon", "toy", "terran", "desert", "tectonic"},
                                        .onChange = {then<PlanetSettings>(&PlanetSettings::applyPreset)}});
    table.add(
        &PlanetSettings::seed,
        {.name = "seed", .label = "Seed", .help = "Each number gives a different planet", .range = {0, INT32_MAX}});
    table.add(&PlanetSettings::radius,
              {.name = "radius",
               .label = "Radius",
               .help = "The distance from the planet's centre to height 0",
               .unit = "m",
               .placeholder = "METRES",
               .defaultText = "the elevation file's, or else the preset's; 6371000 for tectonic",
               .range = {0.001, 1e9},
               .logarithmic = true,
               .decimals = 3,
               .onChange = {then<PlanetSettings>(&PlanetSettings::fitAltitude)}});
    table.add(&PlanetSettings::relief, {.name = "relief",
                                        .label = "Relief",
                                        .help = "The height of the highest possible peak, as a fraction of the radius",
                                        .defaultText = ofPreset,
                                        .range = {0, 0.5},
                                        .slider = {0.0002, 0.2},
                                        .logarithmic = true,
                                        .decimals = 4});
    table.add(&PlanetSettings::seaLevel,
              {.name = "sea-level",
               .label = "Sea level",
               .help = "Raises or lowers the sea, as a fraction of the relief. At -1 there is no sea",
               .defaultText = ofPreset,
               .range = {-1, 1},
               .slider = {-1, 1}});
    table.add(&PlanetSettings::roughness, {.name = "roughness",
                                           .label = "Roughness",
                                           .help = "The strength of the fine detail",
                                           .range = {0, 1},
                                           .slider = {0, 1}});
    table.add(&PlanetSettings::erosion,
              {.name = "erosion",
               .label = "Erosion",
               .help = "The depth of the gullies that run down the slopes",
               .defaultText = "1 for tectonic, terran and desert without elevation, or else 0",
               .range = {0, 2},
               .slider = {0, 2}});
}

void addClimateSettings(SettingTable& table)
{
    const auto hasPlates =
        when<PlanetSettings>([](const auto& s) { return s.preset == PlanetPreset::Tectonic && !s.heightmap; },
                             "Only the tectonic preset has it, and not with a height map.");
    const auto hasClimate = when<PlanetSettings>([](const auto& s) { return s.preset >= PlanetPreset::Terran; },
                                                 "Only the tectonic, terran and desert presets have it.");
    table.beginGroup({.title = "Climate", .onChange = unfreeze});
    table.add(&PlanetSettings::ocean,
              {.name = "ocean",
               .label = "Ocean",
               .help = "The fraction of the surface that is sea, at a sea level of 0",
               .range = {0, 1},
               .slider = {0, 1},
               .needs = {hasPlates, when<PlanetSettings>([](const auto& s) { return !s.sketch; },
                                                         "The sketch says where the sea is.")}});
    table.add(&PlanetSettings::sketch, {.name = "sketch",
                                        .label = "Sketch",
                                        .help = "A rough map of the whole globe to follow: blue for sea, green for "
                                                "lowland, and brown or white for mountains",
                                        .needs = {hasPlates}});
    table.add(&PlanetSettings::temperature, {.name = "temperature",
                                             .label = "Temperature",
                                             .help = "The mean temperature at sea level, in degrees Celsius",
                                             .unit = "°C",
                                             .placeholder = "DEG",
                                             .range = {-50, 50},
                                             .slider = {-20, 40},
                                             .decimals = 1,
                                             .needs = {hasClimate}});
    table.add(&PlanetSettings::rainfall,
              {.name = "rainfall",
               .label = "Rainfall",
               .help = "The rain, as a multiple of the usual. Little rain gives canyons and dunes",
               .unit = "×",
               .range = {0, 3},
               .slider = {0, 3},
               .needs = {hasClimate}});
    table.add(&PlanetSettings::palette,
              {.name = "palette",
               .label = "Palette",
               .help = "The colours of water and ground: earth, autumn, rust, violet, ash, or an image of ten columns",
               .placeholder = "NAME|FILE",
               .defaultText = "the preset's",
               .choices = paletteNames(),
               .imageUse = ImageUse::PlanetPalette,
               .needs = {hasClimate}});
}

void addElevationSettings(SettingTable& table)
{
    table.beginGroup({.title = "Elevation", .startsFolded = true, .onChange = unfreeze});
    table.add(&PlanetSettings::heightmap,
              {.name = "heightmap",
               .label = "Height map",
               .help = "An elevation file, or a world map in which black is the deepest point and white the highest",
               .imageUse = ImageUse::PlanetHeights,
               .onChange = {then<PlanetSettings>(&PlanetSettings::fitToElevation)}});
    table.add(&Settings::reading, &ReadOptions::heightUnit,
              {.name = "height-unit",
               .label = "Height unit",
               .help = "The unit of an elevation file's heights, if the file does not say",
               .defaultText = "m, but a file that is mapped in feet needs it",
               .choices = {"auto", "m", "ft", "km"},
               .affectsReading = true});
    table.add(
        &PlanetSettings::heightRange,
        {.name = "height-range",
         .label = "Height range",
         .help =
             "The heights in metres of the map's lowest and highest values. If they are equal, the map's own are used",
         .unit = "m",
         .placeholder = "LOW,HIGH",
         .defaultText = "the map's own",
         .range = {-1e9, 1e9},
         .secondRange = {-1e9, 1e9},
         .decimals = 1,
         .needs = {when<PlanetSettings>([](const auto& s) {
                       return s.heightmap != nullptr;
                   }).because("Choose a height map first.")}});
    table.add(&PlanetSettings::exaggerate, {.name = "exaggerate",
                                            .label = "Exaggeration",
                                            .help = "Multiplies every height",
                                            .range = {1e-6, 1e6},
                                            .slider = {0.5, 50},
                                            .logarithmic = true});
}

void addDetailSettings(SettingTable& table)
{
    const auto adaptive = when<Settings>(&Settings::adaptive).because("Adaptive detail is off.");
    addAdaptiveSettings(table,
                        "Refines the ground around the camera. Otherwise the planet has the same detail everywhere");
    table.add(&PlanetSettings::autoQuality,
              {.name = "auto-quality",
               .label = "Automatic quality",
               .help = "Lowers the detail while the camera moves, to keep up the frame rate",
               .defaultText = "on for software renderers",
               .needs = {adaptive},
               .onlyInWindow = true});
    table.add(&PlanetSettings::targetFps, {.name = "target-fps",
                                           .label = "Frame rate",
                                           .help = "The frame rate that automatic quality aims for",
                                           .unit = "fps",
                                           .placeholder = "N",
                                           .defaultText = "30; 12 for software renderers",
                                           .range = {1, 500},
                                           .decimals = 0,
                                           .needs = {when<PlanetSettings>([](const auto& s) {
                                                         return s.adaptive && s.autoQuality;
                                                     }).because("Automatic quality is off.")}});
    table.add(&PlanetSettings::freeze,
              {.name = "freeze",
               .label = "Freeze the mesh",
               .help = "Keeps the mesh as it is, so that you can fly away and look at it",
               .needs = {adaptive},
               .pictureCaution = "This picture gets a mesh of its own. F12 keeps the frozen one."});
    table.add(
        &PlanetSettings::resolution,
        {.name = "resolution",
         .label = "Resolution",
         .help = "The number of squares along a cube face of the uniform planet. Setting it turns adaptive detail off",
         .range = {1, 2'000'000'000},
         .slider = {8, 1024},
         .logarithmic = true,
         .onChange = {[](Settings& s) { s.adaptive = false; }}});
}

void addSkySettings(SettingTable& table)
{
    table.beginGroup({"Sky", DockPlace::Right, true});
    table.add(&PlanetSettings::atmosphere, {.name = "atmosphere",
                                            .label = "Atmosphere",
                                            .help = "Draws the sky, the haze and the glow around the planet",
                                            .defaultText = "on, but for the moon"});
    table.add(&PlanetSettings::skyColor,
              {.name = "sky-color",
               .label = "Sky colour",
               .help = "The sky overhead by day; sunsets take the opposite colour",
               .needs = {when<PlanetSettings>(&PlanetSettings::atmosphere).because("The atmosphere is off.")}});
    table.add(&PlanetSettings::shadows, {.name = "shadows",
                                         .label = "Shadows",
                                         .help = "Lets mountains cast shadows and darken their valleys",
                                         .defaultText = "on for tectonic, terran and desert",
                                         .onChange = {unfreeze}});
    table.add(&PlanetSettings::clouds,
              {.name = "clouds",
               .label = "Clouds",
               .help = "The cloud cover, from a clear sky at 0 to an overcast one at 1",
               .defaultText = "0.45 for tectonic and terran, 0.2 for desert, or else 0; 0 over a region's elevation",
               .range = {0, 1},
               .slider = {0, 1}});
}

void addCameraSettings(SettingTable& table)
{
    table.add(&PlanetSettings::camera,
              {.name = "camera",
               .label = "Position",
               .help = "The camera's latitude, longitude, and height in metres above the ground or the sea",
               .unit = "°",
               .placeholder = "LAT,LON,METRES",
               .defaultText = "15,0 at 1.9 radii",
               .range = {-90, 90},
               .secondRange = {-360, 360},
               .thirdRange = {0, 1e12},
               .decimals = 3,
               .camera = true,
               .onChange = {then<PlanetSettings>(&PlanetSettings::lightCamera)}});
    table.add(&PlanetSettings::heading, {.name = "heading",
                                         .label = "Heading",
                                         .help = "The direction that the camera faces. 0 is north and 90 is east",
                                         .unit = "°",
                                         .placeholder = "DEG",
                                         .range = {-360, 360},
                                         .slider = {-180, 180},
                                         .decimals = 1,
                                         .camera = true,
                                         .onChange = {then<PlanetSettings>(&PlanetSettings::lightCamera)}});
    table.add(&PlanetSettings::pitch, {.name = "pitch",
                                       .label = "Pitch",
                                       .help = "The camera's tilt. -90 looks straight down, and 0 looks at the horizon",
                                       .unit = "°",
                                       .placeholder = "DEG",
                                       .range = {-90, 90},
                                       .slider = {-90, 90},
                                       .decimals = 1,
                                       .camera = true});
    table.add(&PlanetSettings::sun, {.name = "sun",
                                     .label = "Sun position",
                                     .help = "The latitude and longitude at which the sun is overhead at time 0",
                                     .unit = "°",
                                     .placeholder = "LAT,LON",
                                     .defaultText = "where it lights the camera's place",
                                     .range = {-90, 90},
                                     .secondRange = {-360, 360},
                                     .decimals = 1,
                                     .camera = true,
                                     .onChange = {then<PlanetSettings>([](auto& s) { s.sunFollows = false; })}});
    table.add(&PlanetSettings::flyDown, {.name = "fly-down",
                                         .label = "Fly down",
                                         .help = "Flies from orbit to 2 m above a scenic spot, in 30 seconds",
                                         .camera = true,
                                         .isTour = true});
}

} // namespace

PlanetSettings::PlanetSettings()
{
    adaptive = textured = true;
    pixelError = 1;
    background = rgb(0x05060a);
    color = rgb(0xb4ab9c);
    camera.z = orbitAltitude * radius;
    sun = sunLighting(*this);
    applyPreset();
}

const SettingTable& PlanetSettings::table() const
{
    static const SettingTable settings = [] {
        SettingTable table;
        addTerrainSettings(table);
        addClimateSettings(table);
        addElevationSettings(table);
        addDetailSettings(table);
        addShadingSettings(table);
        table.add(&PlanetSettings::colorBy, {.name = "color-by",
                                             .label = "Colour by",
                                             .help = "Colours each patch by its depth in the quadtree",
                                             .choices = {"none", "depth"}});
        addFigureSettings(table, false);
        addSkySettings(table);
        addTextureSettings(table, ImageUse::PlanetColors);
        table.addRule("texture", unfreeze);
        addAnimationSettings(table, "How fast the sun moves; at 1 a day takes six minutes");
        addPictureSettings(table);
        addCameraSettings(table);
        return table;
    }();
    return settings;
}

void PlanetSettings::prepareForWindow(bool softwareRenderer)
{
    paused = true;
    if (softwareRenderer) {
        autoQuality = true;
        targetFps = 12;
        samples = 0;
    }
}

void PlanetSettings::fitAltitude()
{
    const double before = std::exchange(m_fittedRadius, radius);
    if (before != radius)
        camera.z = camera.z > 0.01 * before ? camera.z * radius / before : std::min(camera.z, orbitAltitude * radius);
}

void PlanetSettings::lookAtRegion(const ElevationMap& map)
{
    const double latitude = (map.south + map.north) / 2;
    const double degrees =
        std::max(map.north - map.south, 0.6 * (map.east - map.west) * std::cos(glm::radians(latitude)));
    camera = {latitude, std::remainder((map.west + map.east) / 2, 360),
              radius * std::min(1.5 * glm::radians(degrees), orbitAltitude)};
    heading = 0;
    pitch = -90;
    clouds = 0; // they would hide it
    lightCamera();
}

void PlanetSettings::circle(double degrees)
{
    // From afar the subject is the globe, and from near it is the place.
    double& angle = camera.z > radius / 10 ? camera.y : heading;
    angle = std::remainder(angle + degrees, 360);
}

void PlanetSettings::takeCamera(const Settings& from)
{
    Settings::takeCamera(from);
    sunFollows = static_cast<const PlanetSettings&>(from).sunFollows;
    m_fittedRadius = static_cast<const PlanetSettings&>(from).radius;
    fitAltitude();
}

void PlanetSettings::applyPreset()
{
    const PlanetOptions usual = planetOptions(preset);
    radius = usual.radius;
    relief = usual.relief;
    seaLevel = usual.seaLevel;
    roughness = usual.roughness;
    erosion = usual.erosion;
    shadows = usual.shadows;
    clouds = preset == PlanetPreset::Tectonic || preset == PlanetPreset::Terran ? 0.45
             : preset == PlanetPreset::Desert                                   ? 0.2
                                                                                : 0;
    atmosphere = preset != PlanetPreset::Moon;
    fitToElevation();
}

void PlanetSettings::fitToElevation()
{
    if (hasElevation()) {
        erosion = 0; // real land has its own gullies
        if (table().find("radius")->range.contains(heightmap->elevation.radius))
            radius = heightmap->elevation.radius;
    }
    fitAltitude();
    if (heightmap && heightmap->elevation.isRegional())
        lookAtRegion(heightmap->elevation);
}

void PlanetSettings::lightCamera()
{
    flyDown = false;
    sun = sunFollows ? sunLighting(*this) : sun;
}

std::string PlanetSettings::perform(Command command)
{
    if (command == Command::Finer || command == Command::Coarser) {
        const double factor = command == Command::Finer ? 2 : 0.5;
        autoQuality = false;
        if (adaptive)
            setClamped("pixel-error", pixelError / factor);
        else
            setClamped("resolution", std::floor(resolution * factor));
        return {};
    }
    if (command == Command::More || command == Command::Less) {
        setClamped("relief", command == Command::More ? std::max(relief * 1.25, 1e-4) : relief / 1.25);
        return fmt::format("Relief {:.3g}: peaks up to {}", relief, describeLength(relief * radius * exaggerate));
    }
    return Settings::perform(command);
}

void PlanetSettings::check(std::uint64_t maxTriangles) const
{
    if (!adaptive)
        requireTriangles(12.0 * resolution * resolution, maxTriangles, fmt::format("Resolution {}", resolution));
}

PlanetOptions PlanetSettings::options(std::uint64_t maxTriangles) const
{
    PlanetOptions result{preset, std::uint32_t(seed), radius,  relief, seaLevel, roughness, {},
                         {},     maxTriangles,        erosion, shadows};
    result.exaggeration = exaggerate;
    result.ocean = ocean;
    result.temperature = temperature;
    result.rainfall = rainfall;
    result.sketch = sketch ? sketch->colors : RgbaImage();
    result.palette = palette ? palette->colors : RgbaImage();
    // Typing one end before the other must not be an error.
    result.heightRange = {std::min(heightRange.x, heightRange.y), std::max(heightRange.x, heightRange.y)};
    if (hasElevation())
        result.elevation = heightmap->elevation;
    else if (heightmap)
        result.heightMap = heightmap->heights;
    if (texture)
        result.colorMap = texture->colors;
    return result;
}

PlanetViewpoint PlanetSettings::viewpoint(int pictureHeight) const
{
    return {camera.x, camera.y, camera.z, fov, pictureHeight, pixelError};
}

} // namespace tessera::ui
