#pragma once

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
};

/// A sheet with `size` pixels from edge to edge, and `gutter` more on each side. The layout must outlive it.
MapGrid gridOfSheet(const SheetLayout& layout, int sheet, const glm::ivec2& size, int gutter = 0);

MapGrid gridOfGlobe(const Terrain& terrain, const glm::ivec2& size);

/// One pixel of each of the maps of a material.
struct Look {
    glm::u8vec3 color;
    /// With green pointing up the image.
    glm::u8vec3 normal;
    std::uint8_t roughness;
};

/// Calls `put` once for each pixel, from several threads.
void paintMap(const Terrain& terrain, const MapGrid& mapGrid, const JobControl& job,
              const std::function<void(const glm::ivec2& pixel, const Look&)>& put);

/// Above the planet's radius, row by row. Under the sea it is the floor.
Buffer<float> metresOf(const Terrain& terrain, const MapGrid& mapGrid, const JobControl& job);

} // namespace tessera::planet
