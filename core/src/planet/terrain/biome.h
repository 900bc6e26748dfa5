#pragma once

#include "planet/terrain/terrain.h"

namespace tessera::planet {

/// What lies on weathered land. Each is from 0 to 1, and covers those before it.
struct Biome {
    /// From bare soil through steppe to meadow.
    float green;
    /// Where alpine turf and tundra take the place of grass.
    float cold;
    float forest;
    float sand;
    float scree;
    float rock;
    float snow;
    /// The share of the trees that are conifers.
    float conifers;
    /// Where the rock is the colour of a desert's.
    float redRock;
};

Biome biomeAt(const Terrain& terrain, const glm::dvec3& direction, const Ground& ground, float steepness);

/// In sRGB.
glm::vec3 colorOf(const Biome& biome, const Terrain& terrain, const Ground& ground, double spacing);

/// For Paint::roughness.
float roughnessOf(const Biome& biome);

} // namespace tessera::planet
