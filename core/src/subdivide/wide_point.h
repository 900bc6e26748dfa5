#pragma once

#include <glm/vec3.hpp>

namespace tessera::inline subdivision {

/// A point in one vector register, with a lane to spare. It gives the same bits as a glm::vec3, which GCC passes
/// through the stack in pieces that the processor is slow to put together again.
using WidePoint = float __attribute__((vector_size(16)));

inline WidePoint widen(const glm::vec3& point)
{
    return WidePoint{point.x, point.y, point.z, 0};
}

inline void store(WidePoint point, glm::vec3& place)
{
    place.x = point[0];
    place.y = point[1];
    place.z = point[2];
}

} // namespace tessera::inline subdivision
