#pragma once

#include "planet/tectonic/crust.h"

namespace tessera::planet {

/// The rain in each cell, where 1 feeds a forest and 0.25 is the edge of a desert.
std::vector<float> findRain(const CubeGrid& grid, const Crust& crust, double rainfall);

/// The yearly mean in degrees Celsius, from that of the planet and the sine of the latitude.
inline float temperatureAt(double planetsMean, double sine, float metres)
{
    const auto polar = float(sine * sine);
    return float(planetsMean) + 10.8F - polar * (19 + polar * (8 + 25 * polar * polar * polar)) - 0.0072F * metres;
}

} // namespace tessera::planet
