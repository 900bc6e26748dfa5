#pragma once

#include "occlusion/stage.h"

namespace tessera {

/// A place on a stage's surface that rays start from. Its triangle has a plane.
struct Site {
    std::uint32_t triangle;
    /// Of the triangle's corners.
    glm::vec3 weights;
};

struct Exposure {
    /// The cosine-weighted share of the sky that is open; 0 if it is buried.
    float open = 0;
    /// Inside a solid, or in a gap that nobody can see into.
    bool isBuried = false;
};

/// The sites of one call share out a well-spread set of directions, which `seed` picks. It is quickest if each is
/// beside the one before, and if it is told whether a site beside the first is buried.
void expose(const Stage& stage, std::span<const Site> sites, int raysEach, std::uint32_t seed,
            std::span<Exposure> exposures, std::optional<bool> buriedBefore = {});

/// How far each of so many rays gets, which is infinite for those that pass the stage's reach.
std::vector<float> freePaths(const Stage& stage, const Site& site, int rays, std::uint32_t seed);

} // namespace tessera
