#pragma once

#include <tessera/sphere.h>

#include <glm/glm.hpp>

#include <memory>

namespace tessera {

/// One level of a unit sphere that can morph into the level below.
struct SphereLod {
    Mesh mesh;
    /// Each vertex's place on the level below; w is 1 if that level has the vertex too.
    Buffer<glm::vec4> coarsePositions;
};

/// Levels 0, 1, 2... of one construction, with their errors as fractions of the radius.
struct SphereLodChain {
    std::vector<std::shared_ptr<const SphereLod>> levels;
    std::vector<double> errors;
};

/// Uses the base, method, fit and triangle limit of `options`.
SphereLodChain makeSphereLodChain(SphereOptions options, int topLevel, const JobControl& job = {});

} // namespace tessera
