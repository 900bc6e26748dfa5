#pragma once

#include "bake/sample_point.h"
#include "occlusion/posed_scene.h"

namespace tessera::inline occlusion {

struct Exposure {
    /// The cosine-weighted share of the sky that is open; 0 if it is buried.
    float open = 0;
    /// Inside a solid, or in a gap that nobody can see into.
    bool isBuried = false;
};

/// The sample points of one call share out a well-spread set of directions, which `seed` picks. It is quickest if each
/// is beside the one before, and if it is told whether a sample point beside the first is buried.
void expose(const PosedScene& posedScene, std::span<const SamplePoint> samplePoints, int raysEach, std::uint32_t seed,
            std::span<Exposure> exposures, std::optional<bool> buriedBefore = {});

/// How far each of so many rays gets, which is infinite for those that pass the posed scene's reach.
std::vector<float> freePaths(const PosedScene& posedScene, const SamplePoint& samplePoint, int rays,
                             std::uint32_t seed);

} // namespace tessera::inline occlusion
