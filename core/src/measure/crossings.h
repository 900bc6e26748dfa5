#pragma once

#include <glm/glm.hpp>

namespace tessera::inline measuring {

/// Whether two triangles pass through each other by more than `tolerance`. Those that touch, share a corner or a side,
/// or lie in one plane do not.
bool trianglesCross(const glm::dmat3& a, const glm::dmat3& b, double tolerance);

} // namespace tessera::inline measuring
