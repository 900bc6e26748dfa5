#pragma once

#include <tessera/subdivide.h>

namespace tessera::test {

/// OpenSubdiv's result: Loop with "edge only" boundaries, or for Linear the same topology with varying interpolation.
/// Each vertex has `floats` values, which is 3, or 16 for the work of a skinned vertex; the first three are its
/// position.
Mesh subdivideWithPeer(const Mesh& mesh, Scheme scheme, int level, int floats = 3);

/// The points of Loop's scheme at a level, with those edges infinitely sharp, as they are or on the limit surface.
Buffer<glm::vec3> loopPointsOfPeer(const Mesh& mesh, int level, std::span<const glm::uvec2> creases, bool atLimit);

/// A cage as OpenSubdiv takes it.
struct PeerCage {
    Buffer<glm::vec3> positions;
    Polygons faces;
    std::vector<glm::uvec2> creases;
    std::vector<float> sharpness;
    /// If there are any: the values, and which one each corner has.
    Buffer<glm::vec2> texCoords;
    Buffer<std::uint32_t> texCoordOfCorner;
};

struct PeerResult {
    Buffer<glm::vec3> positions;
    Polygons faces;
    /// For each corner.
    Buffer<glm::vec2> texCoords;
    /// For each vertex, at the limit.
    Buffer<glm::vec3> normals;
};

/// By Loop or CatmullClark, with "edge only" boundaries and FVAR_LINEAR_NONE.
PeerResult smoothWithPeer(const PeerCage& cage, Scheme scheme, int level, bool atLimit = false);

} // namespace tessera::test
