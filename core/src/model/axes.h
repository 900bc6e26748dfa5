#pragma once

#include <glm/glm.hpp>

namespace tessera::inline models {

/// (x, y, z) becomes (x, z, −y), exactly. Its transpose turns back.
inline const glm::dmat4 zUpToYUp{1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1};

} // namespace tessera::inline models
