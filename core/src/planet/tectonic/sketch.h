#pragma once

#include "planet/tectonic/cube_grid.h"

#include <tessera/image.h>

namespace tessera::planet {

/// A painted map on a grid, blurred so that each value rises from 0 to 1 across a painted edge.
struct Sketch {
    Sketch(const RgbaImage& image, const CubeGrid& grid);

    std::vector<float> land;
    /// Empty if none are painted.
    std::vector<float> mountains;
    /// The share of the sphere that is painted as sea.
    double ocean = 0;
};

/// A quick estimate of the share of the sphere that is painted as sea.
[[nodiscard]] double seaShareOf(const RgbaImage& sketch);

} // namespace tessera::planet
