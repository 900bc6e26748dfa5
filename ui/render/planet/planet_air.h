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
    AirTableUnit,
    CoverShadowUnit,
};

/// The textures of air.glsl and clouds.glsl, which are made when they are first needed.
class AirMaps {
public:
    void bindAir(const glm::vec3& rayleigh);
    void bindClouds(std::uint32_t seed);

private:
    GlTexture m_table;
    std::optional<glm::vec3> m_rayleigh;
    GlTexture m_weather;
    GlTexture m_billows;
    std::optional<std::uint32_t> m_seed;
};

/// Puts a program that includes air.glsl in use, and sets what that needs.
const Program& useAir(const PassContext& context, ProgramRecipe recipe, const PlanetLight& light, AirMaps& maps);
/// The same for one that includes clouds.glsl too.
const Program& useAirAndClouds(const PassContext& context, ProgramRecipe recipe, const PlanetLight& light,
                               AirMaps& maps);

/// That of a pixel at the middle of the view, in radians.
inline double pixelAngleOf(const View& view)
{
    return 2 * std::tan(glm::radians(view.camera.fov) / 2) / view.rect.size.y;
}

/// From the binary logarithm of a depth in near planes to the depth buffer's range.
inline float logDepthScale(const Camera& camera)
{
    return float(1 / std::log2(camera.farPlane / camera.nearPlane));
}

} // namespace tessera::ui
