#include "planet/terrain/biome.h"

#include "planet/terrain/ease.h"

namespace tessera::planet {
namespace {

/// The colours of one preset's ground.
struct Earths {
    glm::vec3 paleSoil;
    glm::vec3 darkSoil;
    glm::vec3 sand;
    glm::vec3 paleRock;
    glm::vec3 darkRock;
};

constexpr Earths terranEarths = {
    {0.72F, 0.62F, 0.44F}, {0.56F, 0.45F, 0.32F}, {0.82F, 0.75F, 0.58F}, {0.56F, 0.53F, 0.49F}, {0.35F, 0.33F, 0.32F}};
constexpr Earths desertEarths = {
    {0.74F, 0.56F, 0.38F}, {0.52F, 0.34F, 0.24F}, {0.86F, 0.64F, 0.4F}, {0.76F, 0.56F, 0.41F}, {0.48F, 0.26F, 0.19F}};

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
    const double metres = (ground.height + 0.1 * ground.moisture) * terrain.options.relief * terrain.options.radius;
    const double thinnest = 1.5 * spacing * terrain.options.radius;
    float sum = 0;
    for (double thickness = 70 * terrain.metre; thickness > std::max(thinnest, 0.1 * terrain.metre); thickness *= 0.27)
        sum += 0.5F * bandAt(metres / thickness) * float(ease(thinnest, 2 * thinnest, thickness));
    return sum;
}

glm::vec3 rockColor(const Earths& earths, const Terrain& terrain, const Ground& ground, double spacing)
{
    const float pale = 0.5F + 0.36F * strataAt(terrain, ground, spacing) + 0.1F * ground.woods + 0.1F * ground.crowns +
                       0.14F * ground.speckle + 0.12F * ground.ridge;
    return glm::mix(earths.darkRock, earths.paleRock, std::clamp(pale, -0.3F, 1.2F));
}

} // namespace

Biome biomeAt(const Terrain& terrain, const glm::dvec3& direction, const Ground& ground, float steepness)
{
    const PlanetOptions& options = terrain.options;
    const bool desert = options.preset == PlanetPreset::Desert;
    // With no sea, the land is covered as if that stood at 0.
    const auto altitude =
        float(options.seaLevel > -1 ? std::max(ground.height - options.seaLevel, 0.0) : std::max(ground.height, 0.02));
    const auto polar = float(std::abs(direction.y));
    const float ragged = 0.1F * ground.crowns + 0.06F * ground.speckle;

    // The subtropics are dry. The equator, coasts, ranges and gullies are wet.
    const float subtropical = ease(0.12F, 0.35F, polar) * ease(0.62F, 0.42F, polar);
    const float wet = ground.moisture * (desert ? 0.3F : 1) + 0.12F * ground.grain + 0.25F * ease(0.03F, 0, altitude) -
                      0.12F * ground.ridge + (desert ? -1.0F : 0.35F + 0.3F * ground.rugged - 0.6F * subtropical);
    const float cold = altitude * (desert ? 0.45F : 1) + 0.62F * ease(desert ? 0.8F : 0.55F, 1.03F, polar) +
                       0.02F * ground.woods + 0.04F * ground.moisture + 0.05F * ragged;
    const float steep = steepness + 0.5F * ragged + 0.04F * ground.woods;
    const float bare = ease(0.3F, 0.46F, cold);
    const float rockFrom = (desert ? 0.48F : 0.74F) - 0.28F * bare;

    Biome biome{};
    biome.green = ease(-0.65F, 0.15F, wet + ragged);
    biome.cold = ease(0.24F, 0.38F, cold);
    const float wooded = std::min(wet, 0.85F) + 0.6F * ground.woods + ragged + 0.7F * std::min(steepness, 0.5F) -
                         1.5F * ease(0.22F, 0.36F, cold);
    // Seen from afar, where the woods are left out, they blend with the land between them.
    const float edge = 0.04F + 0.3F * ease(0.02F, 0, std::abs(ground.woods) + std::abs(ground.grain));
    biome.forest = ease(0.62F - edge, 0.62F + edge, wooded) * ease(-0.2F, 0.1F, wet) * ease(0.0008F, 0.0016F, altitude);
    biome.sand =
        std::max(ease(0.0007F, 0.0005F, altitude + 0.0006F * ragged), ease(0.25F, 0.6F, ground.dunes + ragged));
    // Scree gathers in the gullies below the walls, and covers the heights where nothing grows.
    biome.scree = std::max(bare, ease(rockFrom - 0.2F, rockFrom - 0.1F, steep - 0.12F * ground.ridge) *
                                     (desert ? 1 : ease(0.14F, 0.28F, cold)));
    biome.rock = ease(rockFrom - 0.05F, rockFrom + 0.05F, steep + 0.08F * ground.ridge) * (1 - ground.dunes);
    biome.snow = ease(0.47F, 0.49F, cold - 0.42F * ease(0.45F, 1.15F, steep) - 0.05F * ground.ridge);
    biome.conifers = ease(0.06F, 0.2F, cold + 0.05F * ground.woods);
    return biome;
}

glm::vec3 colorOf(const Biome& biome, const Terrain& terrain, const Ground& ground, double spacing)
{
    constexpr glm::vec3 steppe(0.56F, 0.53F, 0.3F);
    constexpr glm::vec3 meadow(0.34F, 0.44F, 0.19F);
    constexpr glm::vec3 tundra(0.44F, 0.43F, 0.27F);
    constexpr glm::vec3 leaves(0.2F, 0.31F, 0.14F);
    constexpr glm::vec3 needles(0.14F, 0.24F, 0.14F);
    constexpr glm::vec3 snow(0.94F, 0.95F, 0.98F);
    const Earths& earths = terrain.options.preset == PlanetPreset::Desert ? desertEarths : terranEarths;

    const float mottle = 0.05F * ground.crowns + 0.06F * ground.speckle;
    const glm::vec3 soil = glm::mix(earths.paleSoil, earths.darkSoil,
                                    ease(-0.9F, 1.2F, 0.7F * ground.moisture + 0.3F * ground.grain + ground.rugged));
    const float lush = biome.green - 0.22F * ease(-0.3F, 1.2F, ground.grain + 0.4F * ground.crowns);
    glm::vec3 color = glm::mix(soil, steppe, ease(0.05F, 0.45F, biome.green));
    color = glm::mix(color, meadow, ease(0.4F, 1.0F, lush));
    color = glm::mix(color, tundra, biome.cold * biome.green) * (1 + mottle);
    color =
        glm::mix(color, glm::mix(leaves, needles, biome.conifers) * (1 + 0.2F * ground.crowns + mottle), biome.forest);
    color = glm::mix(color, earths.sand * (1 + 0.25F * mottle + 0.015F * ground.woods), biome.sand);
    color = glm::mix(color, glm::mix(earths.darkRock, earths.paleRock, 0.62F + 0.1F * ground.woods) * (1 + mottle),
                     biome.scree * (1 - biome.sand));
    if (biome.rock > 0)
        color = glm::mix(color, rockColor(earths, terrain, ground, spacing), biome.rock);
    // Gullies are damp and dark, which shows the land's shape under a high sun.
    color *= 0.97F + 0.13F * ground.ridge * (1 - biome.sand);
    return glm::mix(color, snow, biome.snow);
}

float roughnessOf(const Biome& biome)
{
    float roughness = glm::mix(0.55F, 0.9F, biome.forest);
    roughness = glm::mix(roughness, 0.1F, biome.sand);
    roughness = glm::mix(roughness, 0.8F, std::max(biome.scree * (1 - biome.sand), biome.rock));
    return glm::mix(roughness, 0.12F, biome.snow);
}

} // namespace tessera::planet
