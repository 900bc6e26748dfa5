#pragma once

#include <glm/gtc/type_precision.hpp>

#include <array>
#include <vector>

namespace tessera::ui {

inline constexpr int coverPictureSide = 512;

/// Of each GroundCover::Kind that is a plant, over its height.
inline constexpr std::array coverWidths = {0.48F, 0.9F, 1.5F, 1.3F};

/// Two square pictures of each kind, one after another and each from the bottom up. Red is the brightness, green how
/// far the surface faces right, from 128, blue is full on bark, and alpha is the cover.
std::vector<glm::u8vec4> paintCoverPictures();

} // namespace tessera::ui
