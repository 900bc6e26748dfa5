#pragma once

#include "base/parallel.h"
#include "planet/patches/tile_samples.h"
#include "planet_files/sheet_layout.h"

namespace tessera::planet {

/// Where the pixels of an image lie on the planet.
struct MapGrid {
    glm::ivec2 size;
    /// Between pixels, in radians.
    double spacing;
    /// Rows are counted from the top. It is also asked for one pixel beyond each edge.
    std::function<glm::dvec3(int x, int y)> direction;
    /// The axes of its normals; see SheetLayout::frameOnPlanet().
    std::function<glm::dmat3(int x, int y)> frame;
    /// As steepeningFor() gives it, or 1 for true slopes.
    float steepening = 1;

    [[nodiscard]] std::size_t pixels() const { return std::size_t(size.x) * size.y; }
    [[nodiscard]] std::size_t indexOf(const glm::ivec2& pixel) const { return std::size_t(pixel.y) * size.x + pixel.x; }
};

/// A sheet with `size` pixels from edge to edge, and `gutter` more on each side. The layout must outlive it.
MapGrid gridOfSheet(const SheetLayout& layout, int sheet, const glm::ivec2& size, int gutter = 0);

MapGrid gridOfGlobe(const Terrain& terrain, const glm::ivec2& size);

/// As PlanetMapReport::spacing, for maps of that size.
glm::dvec2 stepsOfMap(const SheetLayout& layout, const glm::ivec2& size);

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

/// One pixel of each of the maps of a material.
struct Look {
    glm::u8vec3 color;
    /// With green pointing up the image.
    glm::u8vec3 normal;
    std::uint8_t roughness;
    /// As Texel has it.
    float toCoast;
};

/// Calls `put` once for each pixel, from several threads.
void paintMap(const Terrain& terrain, const MapGrid& mapGrid, const JobControl& job,
              const std::function<void(const glm::ivec2& pixel, const Look&)>& put);

/// Above the planet's radius, row by row. Under the sea it is the floor.
Buffer<float> metresOf(const Terrain& terrain, const MapGrid& mapGrid, const JobControl& job);

} // namespace tessera::planet
