#pragma once

#include <tessera/mesh.h>

#include <glm/gtc/type_precision.hpp>

// Textures for drawing a planet's clouds.

namespace tessera {

/// How cloudy each direction is, about 128 on the whole: the six square faces of an OpenGL cube map.
struct WeatherMap {
    int side = 0;
    Buffer<std::uint8_t> texels;
};

/// A cube of noise that tiles, for what is finer than the weather: its gradient, then its value, each from 128.
struct BillowMap {
    int side = 0;
    Buffer<glm::u8vec4> texels;
};

/// Returns the map of where clouds are on a planet with that seed.
[[nodiscard]] WeatherMap makeWeather(std::uint32_t seed);

/// Returns the repeating texture that gives every planet's clouds their fine shape.
[[nodiscard]] BillowMap makeBillows();

} // namespace tessera
