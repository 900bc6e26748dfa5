#include "planet/terrain/paint.h"

#include "base/srgb.h"
#include "planet/tectonic/climate.h"
#include "planet/terrain/biome.h"
#include "planet/terrain/ease.h"

#include <algorithm>

namespace tessera::planet {
namespace {

/// What lies on the desert of a preset that is not weathered. Each is from 0 to 1, and covers those before it.
struct PlainBiome {
    float steppe;
    float meadow;
    float forest;
    float tundra;
    float sand;
    float rock;
    float snow;
};

PlainBiome plainBiomeAt(const PlanetOptions& options, const Ground& ground, float polar, float steepness)
{
    const bool toy = options.preset == PlanetPreset::Toy;
    // With no sea, the land is covered as if that stood at 0.
    const auto aboveSea = float(ground.height - options.seaLevel);
    const float above = options.seaLevel > -1 ? std::abs(aboveSea) : std::max(float(ground.height), 0.02F);
    const float altitude = aboveSea < 0 ? 0.01F * std::min(above, 0.1F) : above;
    // The subtropics are dry, and the equator and the coasts are wet.
    const float subtropical = ease(0.1F, 0.35F, polar) * ease(0.65F, 0.42F, polar);
    const float wet = ground.moisture + 0.3F * ground.grain + 0.25F * ease(0.03F, 0, altitude) +
                      (toy ? 0.2F : 0.3F - 0.55F * subtropical);
    const float cold = altitude + 0.6F * ease(0.6F, 1.03F, polar) + 0.035F * ground.grain + 0.05F * ground.moisture;
    const float beach = toy ? 0.014F : 0.0006F;
    return {ease(-0.6F, -0.2F, wet),
            ease(-0.25F, 0.1F, wet),
            ease(0.25F, 0.75F, wet),
            ease(0.2F, 0.34F, cold),
            ease(beach, beach / 2, altitude),
            std::max(ease(0.24F, 0.42F, steepness + 0.05F * ground.grain), ease(0.32F, 0.42F, cold)),
            ease(0.42F, 0.48F, cold - 0.3F * ease(0.25F, 0.8F, steepness))};
}

glm::vec3 colorOf(const PlainBiome& biome, const Ground& ground, bool toy)
{
    constexpr glm::vec3 desert(0.74F, 0.62F, 0.42F);
    constexpr glm::vec3 steppe(0.52F, 0.51F, 0.28F);
    constexpr glm::vec3 meadow(0.36F, 0.45F, 0.21F);
    constexpr glm::vec3 forest(0.19F, 0.31F, 0.16F);
    constexpr glm::vec3 tundra(0.43F, 0.42F, 0.3F);
    constexpr glm::vec3 sand(0.8F, 0.74F, 0.56F);
    constexpr glm::vec3 rock(0.47F, 0.43F, 0.39F);
    constexpr glm::vec3 snow(0.95F, 0.96F, 0.98F);

    glm::vec3 color = glm::mix(desert, steppe, biome.steppe);
    color = glm::mix(color, meadow, biome.meadow);
    color = glm::mix(color, forest, biome.forest);
    color = glm::mix(color, tundra, biome.tundra);
    color = glm::mix(color, sand, biome.sand);
    color = glm::mix(color, rock * (1 + 0.14F * ground.grain), biome.rock);
    color *= (toy ? 1.2F : 1) + 0.05F * ground.grain;
    return glm::mix(color, snow, biome.snow);
}

void paintRivers(const Terrain& terrain, const Ground& ground, const Biome& biome, double spacing, Paint& result)
{
    const float toBank = ground.toWater / float(spacing);
    const float halfWidth = ground.waterWidth / float(spacing);
    if (toBank > 5 || halfWidth == 0 || biome.snow > 0.5F)
        return;
    const float depth = 0.17F +
                        0.4F * ease(0, -0.25F * ground.waterWidth - 1e-9F, std::min(ground.toWater, -float(spacing))) +
                        0.25F * ease(0, -3e-5F, ground.toWater);
    // A river that is narrower than a step would break into dashes, so it is a line of the water's colour.
    const float covered = std::clamp(0.9F - toBank - halfWidth, 0.0F, 1.0F) *
                          std::min(2.4F * std::sqrt(halfWidth), 1.0F) * ease(0.002F, 0.03F, halfWidth);
    result.land = glm::mix(result.land, terrain.palette.water(depth), covered * ease(1.2F, 0.6F, halfWidth));
    result.toRiver = toBank + 1.5F * ease(1.0F, 0.5F, halfWidth);
    if (result.toRiver < 1.5F)
        result.depth = std::max(result.depth, depth * ease(-3e-4F, 3e-4F, result.dryness));
}

} // namespace

Paint paint(const Terrain& terrain, const glm::dvec3& direction, const Ground& ground, float steepness, double spacing)
{
    const PlanetOptions& options = terrain.options;
    const auto altitude = float(ground.height - options.seaLevel);
    const auto polar = float(std::abs(direction.y));
    Paint result{
        .dryness = options.seaLevel > -1 ? altitude : 1,
        .depth = altitude < 0 ? std::max(altitude / (altitude - 0.02F), 0.95F * ease(0.1F, 0.8F, ground.openSea)) : 0};
    // A flat sea is hardly deep, and must not be taken for a coast.
    if (altitude < 0)
        result.dryness -= 0.05F * ease(0.9F, 1, ground.openSea);
    steepness /= float(options.exaggeration);
    const float seaIce = polar - 0.965F + 0.02F * ground.moisture + 0.002F * ground.grain;
    if (options.colorMap.pixels) {
        result.land = terrain.colorAt(direction);
    } else if (options.preset == PlanetPreset::Moon) {
        result.land =
            glm::vec3(1, 0.98F, 0.95F) * (0.46F - 0.028F * ground.moisture + 0.025F * ground.grain + 0.1F * steepness);
    } else if (isWeathered(options.preset)) {
        const Biome biome = biomeAt(terrain, direction, ground, steepness);
        result.land = colorOf(biome, terrain, ground, spacing);
        result.roughness = roughnessOf(biome);
        // This leaves more of the range to the shallows, where the surf is.
        result.depth = std::sqrt(result.depth);
        if (options.preset == PlanetPreset::Tectonic) {
            paintRivers(terrain, ground, biome, spacing, result);
            const float frost =
                -15 - temperatureAt(options.temperature, direction.y, 0) + 1.5F * ground.woods +
                6 * std::min(ground.moisture / float(options.rainfall + 1e-3), 1.5F) * ease(0.45F, 0.75F, polar);
            result.dryness = std::max(result.dryness, frost > -2 ? frost / 150 : -1);
            result.land = altitude < 0 && frost > -2 ? terrain.palette.snow : result.land;
        } else if (options.preset == PlanetPreset::Terran) {
            result.dryness = std::max(result.dryness, seaIce + float(15 - options.temperature) / 150);
        }
    } else {
        result.land =
            colorOf(plainBiomeAt(options, ground, polar, steepness), ground, options.preset == PlanetPreset::Toy);
        result.dryness = std::max(result.dryness, seaIce);
    }
    result.land = glm::clamp(result.land, 0.0F, 1.0F);
    return result;
}

MaterialWeights materialsAt(const Terrain& terrain, const glm::dvec3& direction, const Ground& ground, float steepness)
{
    using enum GroundMaterial;
    const PlanetOptions& options = terrain.options;
    steepness /= float(options.exaggeration);
    MaterialWeights weights{1};
    const auto cover = [&](std::initializer_list<std::pair<GroundMaterial, float>> layers) {
        for (const auto& [material, share] : layers) {
            for (float& weight : weights)
                weight *= 1 - share;
            weights[std::size_t(material)] += share;
        }
    };
    if (options.preset == PlanetPreset::Moon) {
        cover({{Rock, ease(0.3F, 0.6F, steepness)}});
    } else if (isWeathered(options.preset)) {
        const Biome biome = biomeAt(terrain, direction, ground, steepness);
        cover({{Grass, ease(0.05F, 0.45F, biome.green)},
               {Tundra, biome.cold * biome.green},
               {Forest, biome.forest},
               {Sand, biome.sand},
               {Scree, biome.scree * (1 - biome.sand)},
               {Rock, biome.rock},
               {Snow, biome.snow}});
    } else {
        const PlainBiome biome = plainBiomeAt(options, ground, float(std::abs(direction.y)), steepness);
        cover({{Grass, biome.steppe},
               {Forest, biome.forest},
               {Tundra, biome.tundra},
               {Sand, biome.sand},
               {Rock, biome.rock},
               {Snow, biome.snow}});
    }
    return weights;
}

glm::vec3 linearColor(const Terrain& terrain, const Paint& point)
{
    static const auto linear = [] {
        std::array<float, 256> table{};
        for (std::size_t value = 0; value < table.size(); ++value)
            table[value] = toLinear(float(value) / 255);
        return table;
    }();
    const bool water = point.isWater() && !terrain.options.colorMap.pixels;
    const glm::ivec3 bytes = (water ? terrain.palette.water(point.depth) : point.land) * 255.0F + 0.5F;
    return {linear[bytes.r], linear[bytes.g], linear[bytes.b]};
}

} // namespace tessera::planet
