#pragma once

#include <tessera/job.h>

#include <glm/glm.hpp>

#include <span>

namespace tessera::planet {

/// Gives a height to each pixel that is NaN, of which not all may be. A large hole with a low shore is the sea, and
/// gets 0; any other is bridged smoothly. Returns how many pixels were bridged.
std::size_t fillHoles(std::span<float> metres, const glm::ivec2& size, const JobControl& job);

} // namespace tessera::planet
