#pragma once

#include "planet/terrain/terrain.h"

namespace tessera::planet {

// Colours here are sRGB, from 0 to 1.

/// How one point looks.
struct Paint {
    /// What it would be if it were dry.
    glm::vec3 land;
    /// Above 0 on land or ice, and below on the sea.
    float dryness;
    /// From 0 for shallow water towards 1 for deep.
    float depth;
    /// From 0 to 1, where the land is weathered: how uneven it is between the points that are painted.
    float roughness;
    /// To a river or a lake that is wide enough to have banks, in steps of the grid. It is below 0 on one.
    float toRiver = HUGE_VALF;

    [[nodiscard]] bool isWater() const { return dryness < 0 || toRiver < 0; }
};

/// `steepness` is the rise over the run. Patterns that points `spacing` radians apart would miss are left out.
Paint paint(const Terrain& terrain, const glm::dvec3& direction, const Ground& ground, float steepness, double spacing);

enum class GroundMaterial : std::uint8_t { Soil, Grass, Forest, Sand, Tundra, Scree, Rock, Snow };
/// One for each GroundMaterial. They sum to 1.
using MaterialWeights = std::array<float, 8>;

/// What paint() makes the colour of the land from.
MaterialWeights materialsAt(const Terrain& terrain, const glm::dvec3& direction, const Ground& ground, float steepness);

/// Of its land or its water, as a vertex has it.
glm::vec3 linearColor(const Terrain& terrain, const Paint& point);

} // namespace tessera::planet
