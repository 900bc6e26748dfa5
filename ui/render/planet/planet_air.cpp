#include "render/planet/planet_air.h"

#include <tessera/clouds.h>

namespace tessera::ui {

void CloudMaps::bind(std::uint32_t seed)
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

const Program& useAir(const PassContext& context, ProgramRecipe recipe, const PlanetLight& light)
{
    recipe.defineIf(light.airHeight > 0, "AIR");
    const Program& program = context.programs.use(recipe);
    program.set("projection", context.projection * glm::mat4(context.toView));
    program.set("eyeUp", glm::vec3(glm::normalize(light.eye)));
    program.set("eyeHeight", float(std::max(glm::length(light.eye) / light.radius - 1, 0.0)));
    program.set("sun", light.sun);
    program.set("airHeight", light.airHeight);
    program.set("background", backgroundOf(context.frame));
    return program;
}

const Program& useAirAndClouds(const PassContext& context, ProgramRecipe recipe, const PlanetLight& light,
                               CloudMaps& clouds)
{
    if (light.clouds.cover == 0)
        return useAir(context, std::move(recipe), light);
    clouds.bind(light.clouds.seed);
    recipe.defines.emplace_back("CLOUDS");
    const Program& program = useAir(context, std::move(recipe), light);
    program.set("weather", WeatherUnit);
    program.set("billows", BillowsUnit);
    program.set("cloudCover", light.clouds.cover);
    program.set("cloudHeight", light.clouds.height);
    program.set("pixelAngle",
                float(2 * std::tan(glm::radians(context.view.camera.fov) / 2) / context.view.rect.size.y));
    return program;
}

} // namespace tessera::ui
