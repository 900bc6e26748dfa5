#include "render/planet/planet_air.h"

#include "render/planet/air_table.h"

#include <tessera/clouds.h>

#include <glm/gtc/matrix_transform.hpp>

namespace tessera::ui {

namespace {

/// How much brighter the sun's light is shown to an eye that stands in the dusk.
float adaptationOf(const PlanetLight& light)
{
    const double distance = glm::length(light.eye);
    const float sine = glm::dot(glm::vec3(light.eye / distance), light.sun);
    const float inAir = 1 - glm::smoothstep(0.5F, 5.0F, float(distance / light.radius - 1) / light.airHeight);
    return std::exp2(
        inAir * (1.6F * (1 - glm::smoothstep(0.0F, 0.35F, sine)) + 2.5F * (1 - glm::smoothstep(-0.13F, 0.03F, sine))));
}

} // namespace

void AirMaps::bindAir(const glm::vec3& rayleigh)
{
    bindTexture(AirTableUnit, m_table);
    if (m_rayleigh != rayleigh) {
        const Image<glm::vec3> table = makeAirTable(rayleigh);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB32F, table.size.x, table.size.y, 0, GL_RGB, GL_FLOAT, table.pixels.get());
        filterAndClamp(GL_TEXTURE_2D);
        requireNoGlError("the air");
        m_rayleigh = rayleigh;
    }
    glActiveTexture(GL_TEXTURE0);
}

void AirMaps::bindClouds(std::uint32_t seed)
{
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    bindTexture(BillowsUnit, m_billows, GL_TEXTURE_3D);
    if (!m_seed) {
        const auto [side, texels] = makeBillows();
        glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, side, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
        glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    }
    bindTexture(WeatherUnit, m_weather, GL_TEXTURE_CUBE_MAP);
    if (m_seed != seed) {
        const auto [side, faces] = makeWeather(seed);
        for (GLenum face = 0; face < 6; ++face)
            glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_R8, side, side, 0, GL_RED, GL_UNSIGNED_BYTE,
                         &faces[face * faces.size() / 6]);
        filterAndClamp(GL_TEXTURE_CUBE_MAP);
        requireNoGlError("the clouds");
        m_seed = seed;
    }
    glActiveTexture(GL_TEXTURE0);
}

const Program& useAir(const PassContext& context, ProgramRecipe recipe, const PlanetLight& light, AirMaps& maps)
{
    recipe.defineIf(light.airHeight > 0, "AIR");
    const Program& program = context.programs.use(recipe);
    program.set("projection", context.projection * glm::mat4(context.toView));
    program.set("eyeUp", glm::vec3(glm::normalize(light.eye)));
    program.set("eyeHeight", float(std::max(glm::length(light.eye) / light.radius - 1, 0.0)));
    program.set("sun", light.sun);
    program.set("airHeight", light.airHeight);
    if (light.airHeight > 0) {
        const glm::vec3 rayleigh = rayleighDepthFor(light.skyColor);
        maps.bindAir(rayleigh);
        program.set("rayleigh", rayleigh);
        program.set("airTable", AirTableUnit);
        program.set("adaptation", adaptationOf(light));
    }
    program.set("background", backgroundOf(context.frame));
    return program;
}

const Program& useAirAndClouds(const PassContext& context, ProgramRecipe recipe, const PlanetLight& light,
                               AirMaps& maps)
{
    if (light.clouds.cover == 0)
        return useAir(context, std::move(recipe), light, maps);
    maps.bindClouds(light.clouds.seed);
    recipe.defines.emplace_back("CLOUDS");
    const Program& program = useAir(context, std::move(recipe), light, maps);
    program.set("weather", WeatherUnit);
    program.set("billows", BillowsUnit);
    program.set("cloudDrift", glm::mat3(glm::rotate(glm::mat4(1), -light.clouds.drift, {0, 1, 0})));
    program.set("cloudCover", light.clouds.cover);
    program.set("cloudHeight", light.clouds.height);
    program.set("pixelAngle", float(pixelAngleOf(context.view)));
    return program;
}

} // namespace tessera::ui
