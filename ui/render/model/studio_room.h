#pragma once

#include <glm/glm.hpp>

namespace tessera::ui {

/// Towards the studio's key light, which casts the shadows.
inline const glm::vec3 studioKeyLight = glm::normalize(glm::vec3(-0.42F, 0.8F, 0.45F));

/// The light that comes from a direction of length 1, in a grey room with four soft boxes. +Y is up.
glm::vec3 studioRadiance(const glm::vec3& direction);

} // namespace tessera::ui
