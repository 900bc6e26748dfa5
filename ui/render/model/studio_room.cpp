#include "render/model/studio_room.h"

#include <array>

namespace tessera::ui {
namespace {

/// A bright rectangle with soft edges, facing the middle of the room.
class SoftBox {
public:
    /// Its half sides are tangents of angles.
    SoftBox(const glm::vec3& towards, const glm::vec2& halfSides, const glm::vec3& radiance)
        : m_towards(glm::normalize(towards)), m_radiance(radiance)
    {
        const glm::vec3 across = glm::normalize(glm::cross(m_towards, {0, 1, 0}));
        m_axes = {across / halfSides.x, glm::cross(across, m_towards) / halfSides.y};
    }

    [[nodiscard]] glm::vec3 radianceFrom(const glm::vec3& direction) const
    {
        const float ahead = glm::dot(direction, m_towards);
        if (ahead < 0.3F)
            return glm::vec3(0);
        const glm::vec2 inside = 1.0F - glm::smoothstep(0.8F, 1.1F, glm::abs(direction * m_axes) / ahead);
        return m_radiance * inside.x * inside.y;
    }

private:
    glm::vec3 m_towards;
    glm::vec3 m_radiance;
    glm::mat2x3 m_axes{};
};

} // namespace

glm::vec3 studioRadiance(const glm::vec3& direction)
{
    static const std::array boxes = {SoftBox(studioKeyLight, {0.42F, 0.3F}, {5.9F, 5.6F, 5.2F}),
                                     SoftBox({0.8F, 0.25F, 0.65F}, {0.24F, 0.4F}, {2.3F, 2.5F, 2.8F}),
                                     SoftBox({0.5F, 0.45F, -0.8F}, {0.4F, 0.2F}, {4.6F, 4.6F, 4.7F}),
                                     SoftBox({-0.9F, 0.2F, -0.3F}, {0.12F, 0.45F}, {3.4F, 3.3F, 3.2F})};
    const glm::vec3 floor = glm::vec3(0.2F, 0.19F, 0.18F) * (1 - 0.5F * direction.y);
    const glm::vec3 walls = glm::vec3(0.43F, 0.44F, 0.46F) * (1 - 0.25F * direction.y + 0.3F * direction.z);
    glm::vec3 radiance = glm::mix(floor, walls, glm::smoothstep(-0.14F, -0.04F, direction.y));
    for (const SoftBox& box : boxes)
        radiance += box.radianceFrom(direction);
    return radiance;
}

} // namespace tessera::ui
