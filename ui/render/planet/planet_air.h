#pragma once

#include "render/pass.h"

#include <optional>

// What the programs of a planet's ground, plants, sky and clouds share.

namespace tessera::ui {

/// A planet uses no other part's textures, so it numbers the units afresh.
enum PlanetTextureUnit : int {
    OwnTextureUnit,
    ParentTextureUnit,
    GrainUnit,
    OwnHorizonsUnit,
    ParentHorizonsUnit,
    WeatherUnit,
    BillowsUnit,
};

/// The textures of clouds.glsl.
class CloudMaps {
public:
    /// Makes them when they are first needed.
    void bind(std::uint32_t seed);

private:
    GlTexture m_weather;
    GlTexture m_billows;
    std::optional<std::uint32_t> m_seed;
};

/// Puts a program that includes air.glsl in use, and sets what that needs.
const Program& useAir(const PassContext& context, ProgramRecipe recipe, const PlanetLight& light);
/// The same for one that includes clouds.glsl too.
const Program& useAirAndClouds(const PassContext& context, ProgramRecipe recipe, const PlanetLight& light,
                               CloudMaps& clouds);

/// From the binary logarithm of a depth in near planes to the depth buffer's range.
inline float logDepthScale(const Camera& camera)
{
    return float(1 / std::log2(camera.farPlane / camera.nearPlane));
}

} // namespace tessera::ui
