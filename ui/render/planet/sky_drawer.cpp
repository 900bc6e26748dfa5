#include "render/planet/sky_drawer.h"

#include <glm/gtc/constants.hpp>

namespace tessera::ui {
namespace {

constexpr int starCount = 5000;

/// A vertex's x and z are its bearing, and its y runs from −1 at the nadir through 0 at the horizon to 1.
Mesh makeDome(std::uint32_t around, std::uint32_t below, std::uint32_t above)
{
    Mesh dome;
    for (std::uint32_t ring = 0; ring <= below + above; ++ring) {
        const float y = (float(ring) - float(below)) / float(ring < below ? below : above);
        for (std::uint32_t step = 0; step < around; ++step) {
            const float angle = glm::two_pi<float>() * float(step) / float(around);
            dome.positions.push_back({std::cos(angle), y, std::sin(angle)});
        }
    }
    // In narrow columns, so that each vertex is still in the cache when it is needed again.
    constexpr std::uint32_t column = 16;
    for (std::uint32_t first = 0; first < around; first += column) {
        for (std::uint32_t quad = 0; quad < column * (below + above); ++quad) {
            const std::uint32_t step = first + quad % column;
            const glm::uvec2 lower = glm::uvec2(step, (step + 1) % around) + quad / column * around;
            dome.triangles.push_back({lower.x, lower.y, lower.y + around});
            dome.triangles.push_back({lower.x, lower.y + around, lower.x + around});
        }
    }
    return dome;
}

/// The axis and the cosine of a cone around the view, wider by more than any of the dome's triangles.
glm::vec4 coneAround(const PassContext& context)
{
    const glm::dvec2 size = context.view.rect.size;
    const double toCorner = std::atan(std::tan(glm::radians(context.view.camera.fov) / 2) * glm::length(size) / size.y);
    return {glm::dvec3(0, 0, -1) * glm::dmat3(context.toView), std::cos(toCorner + glm::radians(13.0))};
}

/// How wide the air would look on the planet's outline, were that as near as the ground. It is huge from within the
/// air.
double pixelsAcrossAir(const PassContext& context, const PlanetLight& light)
{
    const double height = std::max(glm::length(light.eye) / light.radius - 1, 1e-9);
    return 7 * std::max(double(light.airHeight), 0.002) / height / pixelAngleOf(context.view);
}

/// Whether the sky is so bright all over that no star would show.
bool isBroadDay(const PlanetLight& light)
{
    const double distance = glm::length(light.eye);
    return distance / light.radius - 1 < 0.25 * light.airHeight &&
           glm::dot(glm::vec3(light.eye / distance), light.sun) > 0.1;
}

} // namespace

void SkyDrawer::drawClouds(const PassContext& context, const PlanetLight& light, AirMaps& maps)
{
    if (!m_cloudRings)
        m_cloudRings.emplace(makeDome(96, 0, 48));
    const double toLayer = 1 + double(light.clouds.height) - glm::length(light.eye) / light.radius;
    const float thickness = 0.09F * light.clouds.height;
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (const bool veil : {false, true}) {
        if (veil && std::abs(toLayer) > thickness)
            return;
        // No peak reaches the layer, so it is behind all the land from below, and in front of it from above.
        (veil || toLayer < 0 ? glDisable : glEnable)(GL_DEPTH_TEST);
        ProgramRecipe recipe{.vertex = "clouds.vert", .fragment = {"clouds.frag"}};
        recipe.defineIf(veil, "VEIL");
        const Program& program = useAirAndClouds(context, recipe, light, maps);
        program.set("toLayer", float(toLayer));
        program.set("thickness", thickness);
        m_cloudRings->draw(context);
    }
}

void SkyDrawer::draw(const PassContext& context, const SkyItem& item, AirMaps& maps)
{
    const bool isSmall = pixelsAcrossAir(context, item.light) < 24;
    std::optional<GpuMesh>& dome = isSmall ? m_coarseDome : m_dome;
    // sky.vert puts the edge of the air 6/7 of the way up, and needs a ring there.
    if (!dome)
        dome.emplace(isSmall ? makeDome(96, 4, 3 * 7) : makeDome(192, 12, 8 * 7));
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND); // the dome knows the background, and covers most of the picture
    useAir(context, {.vertex = "sky.vert", .fragment = {"sky.frag"}}, item.light, maps)
        .set("inView", coneAround(context));
    dome->draw(context);
    if (!context.frame.transparent && !isBroadDay(item.light)) {
        const Program& program =
            useAir(context, {.vertex = "stars.vert", .fragment = {"stars.frag"}}, item.light, maps);
        program.set("pointSize", 3 * std::max(1.0F, float(context.frame.size.y) / 900));
        glEnable(GL_PROGRAM_POINT_SIZE);
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, GL_ONE);
        glBindVertexArray(m_stars.name());
        glDrawArrays(GL_POINTS, 0, starCount);
        ++context.report.drawCalls;
    }
    if (item.light.clouds.cover > 0)
        drawClouds(context, item.light, maps);
}

} // namespace tessera::ui
