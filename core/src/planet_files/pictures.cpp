#include "planet_files/pictures.h"

#include "base/globe.h"
#include "planet/terrain/texel.h"

#include <numbers>

namespace tessera::planet {
namespace {

Look lookOf(const Terrain& terrain, const Texel& texel, const glm::mat3& frame)
{
    constexpr float ofLand = 0.95F;
    constexpr float ofWater = 0.42F;
    const float water = std::clamp(0.5F - texel.toCoast, 0.0F, 1.0F);
    const glm::vec3 color = glm::mix(texel.paint.land, terrain.palette.water(texel.paint.depth),
                                     terrain.options.colorMap.pixels ? 0 : water);
    const glm::vec3 normal = glm::normalize(glm::mix(texel.normal * frame, glm::vec3(0, 0, 1), water));
    return {color * 255.0F + 0.5F, glm::min(normal * 127.5F + 128.001F, 255.0F),
            std::uint8_t(255 * glm::mix(ofLand, ofWater, water)), texel.toCoast};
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
            layout.isWholeGlobe() ? steepeningFor(layout.terrain, spacing) : 1};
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

glm::dvec2 stepsOfMap(const SheetLayout& layout, const glm::ivec2& size)
{
    return layout.terrain.options.radius * (layout.region ? layout.span() / glm::dvec2(size - 1)
                                                          : std::numbers::pi * glm::dvec2(2, 1) / glm::dvec2(size));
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
    Buffer<float> metres(mapGrid.pixels());
    forEachPixel(terrain, mapGrid, {}, job, [&](const TileSamples& samples, int x, int y, const glm::ivec2& pixel) {
        metres[mapGrid.indexOf(pixel)] =
            float(samples.ground(x, y).height * terrain.options.relief * terrain.options.radius);
    });
    return metres;
}

} // namespace tessera::planet
