#include "render/planet/air_table.h"

#include <numbers>

namespace tessera::ui {
namespace {

// Lengths are in the planet's radius. Every planet gets the light of an Earth, however thick its air is drawn.
constexpr float scaleHeight = 0.0014F;
constexpr float airTop = 7 * scaleHeight;
/// Of an upright column, as in air.glsl.
constexpr float mieDepth = 0.02F;
constexpr glm::vec3 ozoneDepth(0.045F, 0.044F, 0.002F);
constexpr float groundAlbedo = 0.06F;

using AirTable = Image<glm::vec3>;

/// The eye of a texel, on the y axis, and its sun.
std::pair<glm::vec3, glm::vec3> eyeAndSunOf(const glm::ivec2& texel)
{
    const float root = 2 * float(texel.x) / (airTableColumns - 1) - 1;
    const float up = float(texel.y) / (airTableRows - 1);
    const float sine = root * std::abs(root);
    return {{0, 1 + 1e-5F + airTop * up * up, 0}, {std::sqrt(1 - sine * sine), sine, 0}};
}

glm::vec3 lookUp(const AirTable& table, const glm::vec3& point, const glm::vec3& sun)
{
    const float radius = glm::length(point);
    const float sine = glm::dot(point, sun) / radius;
    const glm::vec2 share(0.5F + std::copysign(std::sqrt(std::abs(sine)), sine) / 2,
                          std::sqrt(std::max(radius - 1, 0.0F) / airTop));
    const glm::vec2 place = glm::clamp(share, 0.0F, 0.9999F) * glm::vec2(table.size - 1);
    const glm::ivec2 at = place;
    const glm::vec2 part = glm::fract(place);
    return glm::mix(glm::mix(table.at(at), table.at(at + glm::ivec2(1, 0)), part.x),
                    glm::mix(table.at(at + glm::ivec2(0, 1)), table.at(at + 1), part.x), part.y);
}

/// Calls visit(point, share) for the steps of a ray, with the share of the light scattered there that gets back to
/// its start. Returns what gets through them all.
template <class Visit>
glm::vec3 march(const glm::vec3& rayleigh, const glm::vec3& from, const glm::vec3& ray, int steps, const Visit& visit)
{
    const float along = glm::dot(from, ray);
    const float missSquared = glm::dot(from, from) - along * along;
    const float reach = along < 0 && missSquared < 1
                            ? -along - std::sqrt(1 - missSquared)
                            : std::sqrt(std::max((1 + airTop) * (1 + airTop) - missSquared, 0.0F)) - along;
    glm::vec3 clear(1);
    for (int step = 0; step < steps; ++step) {
        const glm::vec3 point = from + ray * (reach * (float(step) + 0.5F) / float(steps));
        const float height = std::max(glm::length(point) - 1, 0.0F) / scaleHeight;
        const float columns = reach / float(steps) / scaleHeight;
        const glm::vec3 kept = glm::exp(-(rayleigh + mieDepth) * (std::exp(-height) * columns));
        visit(point, clear * (1.0F - kept));
        clear *= kept * glm::exp(-ozoneDepth * (std::max(1 - std::abs(height - 3) / 1.8F, 0.0F) / 1.8F * columns));
    }
    return clear;
}

/// Evenly over the sphere.
glm::vec3 spiralDirection(int index, int count)
{
    const float y = 1 - (2 * float(index) + 1) / float(count);
    const float turn = 2 * std::numbers::pi_v<float> * std::numbers::phi_v<float> * float(index);
    return {std::sqrt(1 - y * y) * std::cos(turn), y, std::sqrt(1 - y * y) * std::sin(turn)};
}

} // namespace

glm::vec3 rayleighDepthFor(const glm::vec3& skyColor)
{
    const glm::vec3 linear = skyColor * skyColor;
    return 0.002F + linear * glm::vec3(0.245F, 0.27F, 0.297F);
}

Image<glm::vec3> makeAirTable(const glm::vec3& rayleigh)
{
    constexpr glm::ivec2 size(airTableColumns, airTableRows);
    const AirTable sunlight = generateImage<glm::vec3>(size, [&](const glm::ivec2& texel) {
        auto [eye, sun] = eyeAndSunOf(texel);
        // The sun is a disc, and sets slowly.
        const float horizon = -std::sqrt(1 - 1 / (eye.y * eye.y));
        const float shown = glm::smoothstep(-0.012F, 0.004F, sun.y - horizon);
        const float sine = std::max(sun.y, horizon + 1e-3F);
        return shown * march(rayleigh, eye, {std::sqrt(1 - sine * sine), sine, 0}, 40, [](auto&&...) {});
    });
    constexpr int rays = 32;
    const AirTable scatteredAgain = generateImage<glm::vec3>(size, [&](const glm::ivec2& texel) {
        const std::pair view = eyeAndSunOf(texel);
        glm::vec3 once = groundAlbedo * std::max(view.second.y, 0.0F) * lookUp(sunlight, {0, 1, 0}, view.second);
        glm::vec3 handedOn(0);
        for (int ray = 0; ray < rays; ++ray) {
            march(rayleigh, view.first, spiralDirection(ray, rays), 8,
                  [&](const glm::vec3& point, const glm::vec3& share) {
                      once += share * lookUp(sunlight, point, view.second) / float(rays);
                      handedOn += share / float(rays);
                  });
        }
        // All the later orders are a geometric series.
        return once / (1.0F - handedOn);
    });
    const AirTable skylight = generateImage<glm::vec3>({size.x, 1}, [&](const glm::ivec2& texel) {
        const std::pair view = eyeAndSunOf(texel);
        glm::vec3 sum(0);
        for (int ray = 0; ray < rays; ++ray) {
            const glm::vec3 direction = spiralDirection(ray, 2 * rays);
            march(rayleigh, view.first, direction, 12, [&](const glm::vec3& point, const glm::vec3& share) {
                sum += share * (lookUp(sunlight, point, view.second) + lookUp(scatteredAgain, point, view.second)) *
                       (2 * direction.y / rays);
            });
        }
        return sum;
    });
    return generateImage<glm::vec3>({size.x, 2 * size.y + 1}, [&](const glm::ivec2& texel) {
        return std::array{&sunlight, &scatteredAgain, &skylight}[texel.y / size.y]->at({texel.x, texel.y % size.y});
    });
}

} // namespace tessera::ui
