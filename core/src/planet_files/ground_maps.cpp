#include "planet_files/ground_maps.h"

#include "planet/terrain/paint.h"

#include <utility>

namespace tessera::planet {

// Both sample the land as a height map does, without smoothing, so that they fit one.

std::array<RgbaImage, 2> splatMapsOf(const Terrain& terrain, const MapGrid& mapGrid, const JobControl& job)
{
    static_assert(std::tuple_size_v<MaterialWeights> == splatMaterials.size());
    std::array<Buffer<glm::u8vec4>, 2> pixels;
    pixels.fill(Buffer<glm::u8vec4>(mapGrid.pixels()));
    forEachPixel(
        terrain, mapGrid, {.border = 1}, job, [&](const TileSamples& samples, int x, int y, const glm::ivec2& pixel) {
            const MaterialWeights weights =
                materialsAt(terrain, samples.direction(x, y), samples.ground(x, y), glm::length(samples.slope(x, y)));
            // Rounding the running sum leaves no remainder.
            float sum = 0;
            long given = 0;
            for (int material = 0; material < std::ssize(weights); ++material) {
                sum += weights[material];
                const long upToHere = std::lround(255 * sum);
                pixels[material / 4][mapGrid.indexOf(pixel)][material % 4] =
                    std::uint8_t(upToHere - std::exchange(given, upToHere));
            }
        });
    return {makeImage(mapGrid.size, std::move(pixels[0])), makeImage(mapGrid.size, std::move(pixels[1]))};
}

Image<std::uint8_t> waterMapOf(const Terrain& terrain, const MapGrid& mapGrid, const JobControl& job)
{
    const double sea = terrain.options.seaLevel;
    Buffer<std::uint8_t> pixels(mapGrid.pixels());
    forEachPixel(terrain, mapGrid, {}, job, [&](const TileSamples& samples, int x, int y, const glm::ivec2& pixel) {
        const Ground& ground = samples.ground(x, y);
        const double toBank = ground.toWater / mapGrid.spacing;
        // The part of a pixel that lies between a river's banks.
        const double river = std::min(toBank + 2 * ground.waterWidth / mapGrid.spacing, 0.5) - std::max(toBank, -0.5);
        pixels[mapGrid.indexOf(pixel)] =
            sea > -1 && ground.height < sea ? 255 : std::uint8_t(std::lround(255 * std::max(river, 0.0)));
    });
    return makeImage(mapGrid.size, std::move(pixels));
}

} // namespace tessera::planet
