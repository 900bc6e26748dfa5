#include "render/planet/stone_shapes.h"

#include <glm/gtc/constants.hpp>

#include <random>

namespace tessera::ui {
namespace {

constexpr int stoneVariants = 32;
constexpr int stoneDetails = 3;

/// A lump that a few planes have cut, as joints cut rock.
Mesh makeStone(std::uint32_t variant, int detail)
{
    std::mt19937 engine(variant);
    const auto either = [&] { return float(engine() >> 8) * 0x1p-23F - 1; };
    std::array<glm::vec4, 18> planes{};
    for (glm::vec4& plane : planes) {
        const glm::vec3 normal = glm::normalize(glm::vec3{either(), 0.3F + 0.8F * either(), either()});
        plane = {normal, 0.74F + 0.14F * either()};
    }
    const glm::vec3 stretch{1.1F + 0.35F * either(), 1.05F, 1.1F + 0.35F * either()};
    const float phase = 3 * either();

    const std::uint32_t around = 5U << detail;
    const std::uint32_t rings = 2U << detail;
    Mesh stone;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
        const float fromTop = 2.2F * float(ring) / float(rings);
        for (std::uint32_t step = 0; step < (ring == 0 ? 1 : around); ++step) {
            const float turn = phase + glm::two_pi<float>() * float(step) / float(around);
            const glm::vec3 out(std::sin(fromTop) * std::cos(turn), std::cos(fromTop),
                                std::sin(fromTop) * std::sin(turn));
            float radius = 1;
            for (const glm::vec4& plane : planes)
                radius = std::min(radius, plane.w / std::max(glm::dot(glm::vec3(plane), out), 1e-3F));
            stone.positions.push_back(out * radius * stretch + glm::vec3(0, 0.1F, 0));
            if (ring == 0)
                continue;
            const glm::uvec2 own = glm::uvec2(step, (step + 1) % around) + 1U + (ring - 1) * around;
            const glm::uvec2 above = ring == 1 ? glm::uvec2(0) : own - around;
            stone.triangles.push_back({above.x, own.y, own.x});
            if (ring > 1)
                stone.triangles.push_back({above.x, above.y, own.y});
        }
    }
    return stone;
}

} // namespace

const Mesh& stoneShape(std::uint8_t variant, int detail)
{
    static const std::vector<Mesh> shapes = [] {
        std::vector<Mesh> made;
        made.reserve(std::size_t{stoneVariants} * stoneDetails);
        for (int index = 0; index < stoneVariants * stoneDetails; ++index)
            made.push_back(makeStone(std::uint32_t(index / stoneDetails), index % stoneDetails));
        return made;
    }();
    return shapes[std::size_t(variant % stoneVariants) * stoneDetails + std::size_t(detail)];
}

} // namespace tessera::ui
