#include "planet/options.h"

#include "base/text.h"
#include "planet/tectonic/sketch.h"
#include "planet/terrain/land.h"

#include <tessera/error.h>

namespace tessera::planet {
namespace {

bool drownsTooMuch(const HeightSampler& map, const PlanetOptions& options)
{
    // Such a sea is meant, however large.
    if (map.hasFlatSea() && (map.isTrue() || options.seaLevel < -0.9))
        return false;
    // The Earth's own covers 71%.
    return map.drowned() > (map.isTrue() ? 0.8 : 0.5);
}

} // namespace

void checkPlanetOptions(const PlanetOptions& options)
{
    const auto within = [](double value, double low, double high) { return value >= low && value <= high; };
    if (!within(options.radius, 1e-3, 1e9) || !within(options.relief, 0, 0.5))
        throw OptionError("A planet's radius must be from 0.001 to 1e9 metres, and its relief from 0 to 0.5.");
    if (!within(options.seaLevel, -1, 1) || !within(options.roughness, 0, 1))
        throw OptionError("A planet's sea level must be from -1 to 1, and its roughness from 0 to 1.");
    if (!within(options.erosion, 0, 2))
        throw OptionError("A planet's erosion must be from 0 to 2.");
    if (!within(options.ocean, 0, 1) || !within(options.rainfall, 0, 3) || !within(options.temperature, -50, 50))
        throw OptionError("A planet's ocean must be from 0 to 1, its rainfall from 0 to 3, and its temperature from "
                          "-50 to 50 degrees.");
    if (options.preset < PlanetPreset::Earthlike || options.preset > PlanetPreset::Tectonic)
        throw OptionError("That is not one of the planet's presets.");
    const auto isEmpty = [](const auto& map) { return map.pixels && std::min(map.size.x, map.size.y) < 1; };
    if (isEmpty(options.heightMap) || isEmpty(options.colorMap) || isEmpty(options.elevation.metres) ||
        isEmpty(options.sketch) || isEmpty(options.palette))
        throw OptionError("A planet's map must be at least one pixel wide and high.");
    const ElevationMap& map = options.elevation;
    if (map.metres.pixels && options.heightMap.pixels)
        throw OptionError("A planet takes a height map or elevation, and not both.");
    if (!within(map.east - map.west, 1e-9, 360) || !within(map.north - map.south, 1e-9, 360) ||
        !within(map.west, -720, 720) || map.south >= 90 || map.north <= -90 ||
        (map.east - map.west) / std::max(map.metres.size.x, 1) < 1e-9)
        throw OptionError(
            "An elevation map must lie on the globe, with its east above its west and its north above its south.");
    if (!within(options.heightRange.y - options.heightRange.x, 0, 1e12))
        throw OptionError("A height range must give the lowest height first.");
    if (!within(options.exaggeration, 1e-6, 1e6))
        throw OptionError("A planet's exaggeration must be from 1e-6 to 1e6.");
}

PlanetOptions optionsInForce(PlanetOptions options, const std::optional<HeightSampler>& map)
{
    // A map has mountains and valleys of its own, which plates and rivers would contradict.
    if (map && options.preset == PlanetPreset::Tectonic)
        options.preset = PlanetPreset::Terran;
    if (map && map->isTrue()) {
        if (options.seaLevel > -1)
            options.seaLevel *= options.relief / map->relief();
        options.relief = map->relief();
    }
    options.relief *= options.exaggeration;
    if (options.relief > 0.5)
        throw OptionError("Heights of up to " + groupDigits(std::round(options.relief * options.radius)) +
                          " m pass the limit of half the planet's radius. Give a larger radius or a height range, or "
                          "exaggerate less.");
    return options;
}

Diagnostics warningsAbout(const PlanetOptions& options, const std::optional<HeightSampler>& map)
{
    Diagnostics warnings;
    const auto warnOfMaps = [&](const std::string& text) { warnings.emplace_back(DiagnosticCode::PlanetMaps, text); };
    const auto checkShape = [&](const auto& image, const std::string& name) {
        if (image.pixels && std::abs(image.size.x - 2.0 * image.size.y) > 2 + 0.01 * image.size.x)
            warnOfMaps("the " + name + " is " + std::to_string(image.size.x) + "x" + std::to_string(image.size.y) +
                       " and not 2:1, so it is stretched to cover the globe.");
    };
    checkShape(options.heightMap, "height map");
    checkShape(options.colorMap, "colour map");
    checkShape(options.sketch, "sketch");
    const bool hasPlates = !map && options.preset == PlanetPreset::Tectonic;
    if (options.sketch.pixels && hasPlates) {
        if (const double sea = seaShareOf(options.sketch); sea < 0.05 || sea > 0.97)
            warnOfMaps("the sea covers " + std::to_string(std::lround(100 * sea)) +
                       "% of the sketch. If that is not meant, paint the sea blue and fill the land with green.");
    }
    if (map && drownsTooMuch(*map, options))
        warnOfMaps("the sea covers " + std::to_string(std::lround(100 * map->drowned())) +
                   "% of the height map. A sea level of -1 gives no sea" +
                   (map->isTrue() ? "." : ", and -0.99 suits a map whose sea is black."));
    if (options.colorMap.pixels && !map && options.relief > 0)
        warnOfMaps("the colour map lies over procedural land that has nothing to do with it. Give a "
                   "height map too, or a relief of 0.");
    if (options.colorMap.pixels && options.elevation.isRegional())
        warnOfMaps("the colour map covers the whole globe, and not only the region of the elevation.");
    if (const double radius = options.elevation.radius; radius > 0 && std::abs(options.radius / radius - 1) > 0.02)
        warnOfMaps("the elevation is of a body whose radius is " + groupDigits(std::round(radius)) +
                   " m. Give the planet that radius, or its land is " +
                   (options.radius < radius ? "narrower and steeper" : "wider and flatter") + " than it should be.");
    if (!map && options.heightRange.x != options.heightRange.y)
        warnings.emplace_back(DiagnosticCode::NoEffect, "a height range has no effect without a height map.");
    const PlanetOptions usual;
    const bool hasOcean = options.ocean != usual.ocean;
    if ((hasOcean || options.sketch.pixels) && !hasPlates)
        warnings.emplace_back(DiagnosticCode::NoEffect, "the ocean's share and a sketch have no effect, since they "
                                                        "need the tectonic preset without a height map.");
    else if (hasOcean && options.sketch.pixels)
        warnings.emplace_back(DiagnosticCode::NoEffect, "the ocean's share has no effect, since the sketch sets it.");
    if ((options.temperature != usual.temperature || options.rainfall != usual.rainfall || options.palette.pixels) &&
        !isWeathered(options.preset))
        warnings.emplace_back(DiagnosticCode::NoEffect, "the temperature, rainfall and palette have no effect, since "
                                                        "they need the tectonic, terran or desert preset.");
    return warnings;
}

} // namespace tessera::planet
