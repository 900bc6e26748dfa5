#include "planet/terrain/biome.h"

#include "planet/tectonic/climate.h"
#include "planet/terrain/ease.h"

namespace tessera::planet {
namespace {

/// Value noise along a line, within ±1.
float bandAt(double place)
{
    const auto knot = [](std::int64_t whole) {
        const std::uint32_t bits = std::uint32_t(whole) * 0x9e3779b1U;
        return float(std::int32_t((bits ^ bits >> 15) * 0x2c1b3c6dU)) * 0x1p-31F;
    };
    const double whole = std::floor(place);
    return glm::mix(knot(std::int64_t(whole)), knot(std::int64_t(whole) + 1), ease(0.2F, 0.8F, float(place - whole)));
}

/// Beds of rock of every thickness that the grid can show, about ±1. They dip with the regions.
float strataAt(const Terrain& terrain, const Ground& ground, double spacing)
{
    const double dip = terrain.options.preset == PlanetPreset::Tectonic ? 0.002 * ground.woods : 0.1 * ground.moisture;
    const double metres = (ground.height + dip) * terrain.options.relief * terrain.options.radius;
    const double thinnest = 1.5 * spacing * terrain.options.radius;
    float sum = 0;
    for (double thickness = 70 * terrain.metre; thickness > std::max(thinnest, 0.1 * terrain.metre); thickness *= 0.27)
        sum += 0.5F * bandAt(metres / thickness) * float(ease(thinnest, 2 * thinnest, thickness));
    return sum;
}

float paleness(const Terrain& terrain, const Ground& ground, double spacing)
{
    const float pale = 0.5F + 0.36F * strataAt(terrain, ground, spacing) + 0.06F * ground.woods + 0.14F * ground.grain +
                       0.1F * ground.crowns + 0.14F * ground.speckle + 0.12F * ground.ridge;
    return std::clamp(pale, -0.3F, 1.2F);
}

/// Grass starts at a `wet` of −0.6 and forest at about 0.3. Trees end at a `cold` of 0.3, and snow starts at 0.48.
struct Climate {
    float wet;
    float cold;
};

Climate climateOfWinds(const PlanetOptions& options, const glm::dvec3& direction, const Ground& ground, float altitude)
{
    const float degrees = temperatureAt(options.temperature, direction.y, altitude * float(reliefMetres));
    // Less rain is lost to the air in the cold. The scale is nearly that of its logarithm.
    const float rain = ground.moisture * (1.35F - 0.022F * std::clamp(degrees, -5.0F, 35.0F));
    return {2.6F * rain / (rain + 0.5F) - 1.15F + 0.07F * ground.grain - 0.1F * ground.ridge,
            (9 - degrees) / 46 + 0.012F * ground.woods -
                0.08F * ease(0.7F, 0.1F, ground.moisture) * ease(-15, 0, degrees + 5)};
}

/// The subtropics are dry. The equator, coasts, ranges and gullies are wet.
Climate climateOfNoise(const PlanetOptions& options, const glm::dvec3& direction, const Ground& ground, float altitude)
{
    const bool desert = options.preset == PlanetPreset::Desert;
    const auto polar = float(std::abs(direction.y));
    const float subtropical = ease(0.12F, 0.35F, polar) * ease(0.62F, 0.42F, polar);
    return {ground.moisture * (desert ? 0.3F : 1) + 0.12F * ground.grain + 0.25F * ease(0.03F, 0, altitude) -
                0.12F * ground.ridge + (desert ? -1.0F : 0.35F + 0.3F * ground.rugged - 0.6F * subtropical) +
                float(2 * std::sqrt(options.rainfall) - 2),
            altitude * (desert ? 0.45F : 1) + 0.62F * ease(desert ? 0.8F : 0.55F, 1.03F, polar) + 0.02F * ground.woods +
                0.04F * ground.moisture + float(15 - options.temperature) / 46};
}

} // namespace

Biome biomeAt(const Terrain& terrain, const glm::dvec3& direction, const Ground& ground, float steepness)
{
    const PlanetOptions& options = terrain.options;
    const bool desert = options.preset == PlanetPreset::Desert;
    // With no sea, the land is covered as if that stood at 0.
    const auto altitude =
        float(options.seaLevel > -1 ? std::max(ground.height - options.seaLevel, 0.0) : std::max(ground.height, 0.02));
    const float ragged = 0.1F * ground.crowns + 0.06F * ground.speckle;
    const bool tectonic = options.preset == PlanetPreset::Tectonic;
    const Climate climate = (tectonic ? climateOfWinds : climateOfNoise)(options, direction, ground, altitude);
    const float wet = climate.wet;
    const float cold = climate.cold + 0.05F * ragged;
    // From afar a range is as rocky as its slopes would be from near.
    steepness = tectonic ? std::max(steepness, 0.75F * ground.steepness) : steepness;
    const float steep = steepness + 0.5F * ragged + 0.04F * ground.woods + (tectonic ? 0.1F * ground.grain : 0);
    const float bare = ease(0.3F, 0.46F, cold);
    const float rockFrom = (desert     ? 0.48F
                            : tectonic ? 0.52F + 0.56F * ease(-0.5F, 0.3F, wet)
                                       : 0.74F) -
                           (tectonic ? 0.4F : 0.28F) * bare * (tectonic ? ease(-0.5F, 0.3F, wet) : 1);

    Biome biome{};
    biome.green = ease(-0.65F, 0.15F, wet + ragged);
    biome.cold = ease(0.24F, 0.38F, cold);
    const float wooded = std::min(wet, 0.85F) + 0.6F * ground.woods + ragged + 0.7F * std::min(steepness, 0.5F) -
                         1.5F * ease(0.22F, 0.36F, cold);
    // Seen from afar, where the woods are left out, they blend with the land between them.
    const float edge = 0.04F + 0.3F * ease(0.02F, 0, std::abs(ground.woods) + std::abs(ground.grain));
    biome.forest = ease(0.62F - edge, 0.62F + edge, wooded) * ease(-0.2F, 0.1F, wet) * ease(0.0008F, 0.0016F, altitude);
    // Floods keep a river's banks open, and leave gravel on them.
    const float fromBank = ground.toWater / (ground.waterWidth + 1e-9F);
    biome.forest *= ease(2.0F, 5.0F, fromBank + 4 * ground.woods) * ease(0, 0.3F, fromBank);
    biome.sand =
        std::max(ease(0.0007F, 0.0005F, altitude + 0.0006F * ragged), ease(0.25F, 0.6F, ground.dunes + ragged));
    // Scree gathers in the gullies below the walls, and covers the heights where nothing grows.
    biome.scree = std::max(bare * (tectonic ? 0.25F + 0.75F * ease(0.05F, 0.3F, steep) : 1),
                           ease(rockFrom - 0.2F, rockFrom - 0.1F, steep - 0.12F * ground.ridge) *
                               (desert ? 1 : ease(0.14F, 0.28F, cold)));
    biome.scree = std::max(biome.scree, ease(0.1F, 0.05F, fromBank * (1 + ground.waterWidth * 1.5e5F) + 0.5F * ragged));
    biome.rock = ease(rockFrom - 0.05F, rockFrom + 0.05F, steep + 0.08F * ground.ridge) * (1 - ground.dunes);
    biome.snow =
        ease(0.47F, 0.49F, cold - (tectonic ? 0.24F : 0.42F) * ease(0.45F, 1.15F, steep) - 0.05F * ground.ridge);
    biome.conifers = ease(0.06F, 0.2F, cold + 0.05F * ground.woods);

    biome.redRock = tectonic ? ease(-0.1F, -0.45F, wet) * ease(0.3F, 0.1F, cold) * ease(0.7F, 0.3F, ground.rugged) : 0;
    return biome;
}

glm::vec3 colorOf(const Biome& biome, const Terrain& terrain, const Ground& ground, double spacing)
{
    const Palette& palette = terrain.palette;
    const float mottle = 0.05F * ground.crowns + 0.06F * ground.speckle;
    const glm::vec3 soil =
        glm::mix(palette.paleSoil, palette.darkSoil,
                 ease(-0.9F, 1.2F,
                      0.7F * ground.moisture - (terrain.options.preset == PlanetPreset::Tectonic ? 0.6F : 0) +
                          0.3F * ground.grain + ground.rugged));
    const float lush = biome.green - 0.22F * ease(-0.3F, 1.2F, ground.grain + 0.4F * ground.crowns);
    glm::vec3 color = glm::mix(soil, palette.steppe, ease(0.05F, 0.45F, biome.green));
    color = glm::mix(color, palette.meadow, ease(0.4F, 1.0F, lush));
    color = glm::mix(color, palette.tundra, biome.cold * biome.green) * (1 + mottle);
    color =
        glm::mix(color, glm::mix(palette.leaves, palette.needles, biome.conifers) * (1 + 0.2F * ground.crowns + mottle),
                 biome.forest);
    color = glm::mix(color, palette.sand * (1 + 0.25F * mottle + 0.015F * ground.woods), biome.sand);
    const glm::vec3 paleRock =
        glm::mix(palette.paleRock, palette.paleSoil * glm::vec3(1.05F, 0.9F, 0.93F), biome.redRock);
    const glm::vec3 darkRock =
        glm::mix(palette.darkRock, palette.darkSoil * glm::vec3(0.9F, 0.62F, 0.62F), biome.redRock);
    color = glm::mix(color,
                     glm::mix(darkRock, paleRock, 0.55F + 0.12F * ground.grain + 0.15F * ground.ridge) * (1 + mottle),
                     biome.scree * (1 - biome.sand));
    if (biome.rock > 0)
        color = glm::mix(color, glm::mix(darkRock, paleRock, paleness(terrain, ground, spacing)), biome.rock);
    // Gullies are damp and dark, which shows the land's shape under a high sun.
    color *= 0.97F + 0.13F * ground.ridge * (1 - biome.sand);
    return glm::mix(color, palette.snow, biome.snow);
}

float roughnessOf(const Biome& biome)
{
    float roughness = glm::mix(0.55F, 0.9F, biome.forest);
    roughness = glm::mix(roughness, 0.1F, biome.sand);
    roughness = glm::mix(roughness, 0.8F, std::max(biome.scree * (1 - biome.sand), biome.rock));
    return glm::mix(roughness, 0.12F, biome.snow);
}

} // namespace tessera::planet
