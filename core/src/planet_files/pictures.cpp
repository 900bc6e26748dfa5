#include "planet_files/pictures.h"

#include "base/globe.h"
#include "base/parallel.h"
#include "planet/terrain/texel.h"

#include <numbers>

namespace tessera::planet {
namespace {

/// Calls visit(samples, x, y, pixel) for each pixel, in square blocks that fit a processor's cache.
template <class Visit>
void forEachPixel(const Terrain& terrain, const MapGrid& mapGrid, const TileSamples::Plan& plan, const JobControl& job,
                  const Visit& visit)
{
    constexpr int side = 126;
    const glm::ivec2 blocks = (mapGrid.size + side - 1) / side;
    const auto visitBlock = [&](std::size_t block) {
        const glm::ivec2 first = side * glm::ivec2(block % blocks.x, block / blocks.x);
        const glm::ivec2 size = glm::min(mapGrid.size - first, side);
        const TileSamples samples(terrain, size, mapGrid.spacing, plan,
                                  [&](int x, int y) { return mapGrid.direction(first.x + x, first.y + y); });
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x)
                visit(samples, x, y, first + glm::ivec2(x, y));
        }
    };
    parallelForEach(std::size_t(blocks.x) * blocks.y, job, visitBlock, 1);
}

Look lookOf(const Terrain& terrain, const Texel& texel, const glm::mat3& frame)
{
    constexpr float ofLand = 0.95F;
    constexpr float ofWater = 0.42F;
    const float water = std::clamp(0.5F - texel.toCoast, 0.0F, 1.0F);
    const glm::vec3 color = glm::mix(texel.paint.land, terrain.palette.water(texel.paint.depth),
                                     terrain.options.colorMap.pixels ? 0 : water);
    const glm::vec3 normal = glm::normalize(glm::mix(texel.normal * frame, glm::vec3(0, 0, 1), water));
    return {color * 255.0F + 0.5F, glm::min(normal * 127.5F + 128.001F, 255.0F),
            std::uint8_t(255 * glm::mix(ofLand, ofWater, water))};
}

} // namespace

MapGrid gridOfSheet(const SheetLayout& layout, int sheet, const glm::ivec2& size, int gutter)
{
    const auto pointOf = [=](int x, int y) {
        return glm::dvec2(stepAcross(x - gutter, size.x - 1), -stepAcross(y - gutter, size.y - 1));
    };
    const glm::dvec2 steps = layout.span() / glm::dvec2(size - 1);
    const double spacing = std::max(steps.x, steps.y);
    return {size + 2 * gutter, spacing, [=, &layout](int x, int y) { return layout.direction(sheet, pointOf(x, y)); },
            [=, &layout](int x, int y) { return layout.frameOnPlanet(sheet, pointOf(x, y)); },
            layout.region ? 1 : steepeningFor(layout.terrain, spacing)};
}

MapGrid gridOfGlobe(const Terrain& terrain, const glm::ivec2& size)
{
    const auto frameOf = [=](int x, int y) {
        const glm::dmat3 axes = frameAt({90 - (y + 0.5) * 180 / size.y, (x + 0.5) * 360 / size.x - 180});
        return glm::dmat3(axes[0], -axes[2], axes[1]);
    };
    const double spacing = 2 * std::numbers::pi / size.x;
    return {size, spacing, [=](int x, int y) { return frameOf(x, y)[2]; }, frameOf, steepeningFor(terrain, spacing)};
}

void paintMap(const Terrain& terrain, const MapGrid& mapGrid, const JobControl& job,
              const std::function<void(const glm::ivec2&, const Look&)>& put)
{
    forEachPixel(terrain, mapGrid, {.border = 1, .smoothed = true}, job,
                 [&](const TileSamples& samples, int x, int y, const glm::ivec2& pixel) {
                     put(pixel, lookOf(terrain, texelAt(terrain, samples, x, y, mapGrid.steepening),
                                       mapGrid.frame(pixel.x, pixel.y)));
                 });
}

Buffer<float> metresOf(const Terrain& terrain, const MapGrid& mapGrid, const JobControl& job)
{
    Buffer<float> metres(std::size_t(mapGrid.size.x) * mapGrid.size.y);
    forEachPixel(terrain, mapGrid, {}, job, [&](const TileSamples& samples, int x, int y, const glm::ivec2& pixel) {
        metres[std::size_t(pixel.y) * mapGrid.size.x + pixel.x] =
            float(samples.ground(x, y).height * terrain.options.relief * terrain.options.radius);
    });
    return metres;
}

} // namespace tessera::planet
