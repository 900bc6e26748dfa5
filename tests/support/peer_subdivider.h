#pragma once

#include <tessera/subdivide.h>

namespace tessera::test {

/// OpenSubdiv's result: Loop with "edge only" boundaries, or for Linear the same topology with varying interpolation.
/// Each vertex has `floats` values, which is 3, or 16 for the work of a skinned vertex; the first three are its
/// position.
Mesh subdivideWithPeer(const Mesh& mesh, Scheme scheme, int level, int floats = 3);

/// The points of Loop's scheme at a level, with those edges infinitely sharp, as they are or on the limit surface.
Buffer<glm::vec3> loopPointsOfPeer(const Mesh& mesh, int level, std::span<const glm::uvec2> creases, bool atLimit);

} // namespace tessera::test
