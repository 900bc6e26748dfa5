#include "render/sky_drawer.h"

#include <glm/gtc/constants.hpp>

namespace tessera::ui {
namespace {

constexpr int starCount = 5000;

/// A vertex's x and z are its bearing, and its y runs from −1 at the nadir through 0 at the horizon to 1.
Mesh makeDome()
{
    constexpr std::uint32_t around = 192;
    constexpr std::uint32_t below = 12;
    constexpr std::uint32_t above = 56;
    Mesh dome;
    for (std::uint32_t ring = 0; ring <= below + above; ++ring) {
        const float y = (float(ring) - below) / float(ring < below ? below : above);
        for (std::uint32_t step = 0; step < around; ++step) {
            const float angle = glm::two_pi<float>() * float(step) / around;
            dome.positions.push_back({std::cos(angle), y, std::sin(angle)});
            const glm::uvec2 lower = glm::uvec2(step, (step + 1) % around) + ring * around;
            if (ring < below + above) {
                dome.triangles.push_back({lower.x, lower.y, lower.y + around});
                dome.triangles.push_back({lower.x, lower.y + around, lower.x + around});
            }
        }
    }
    return dome;
}

} // namespace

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

void SkyDrawer::draw(const PassContext& context, const SkyItem& item)
{
    if (!m_dome)
        m_dome.emplace(makeDome());
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND); // the dome knows the background, and covers most of the picture
    useAir(context, {.vertex = "sky.vert", .fragment = {"sky.frag"}}, item.light);
    m_dome->draw(context);
    if (!context.frame.transparent) {
        const Program& program = useAir(context, {.vertex = "stars.vert", .fragment = {"stars.frag"}}, item.light);
        program.set("pointSize", 3 * std::max(1.0F, float(context.frame.size.y) / 900));
        glEnable(GL_PROGRAM_POINT_SIZE);
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, GL_ONE);
        glBindVertexArray(m_stars.name());
        glDrawArrays(GL_POINTS, 0, starCount);
        ++context.report.drawCalls;
    }
}

} // namespace tessera::ui
