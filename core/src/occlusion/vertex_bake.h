#pragma once

#include "occlusion/posed_scene.h"

namespace tessera::inline occlusion {

/// For each primitive, how open each vertex is, as BakeSet::meanOfMembers() gives it.
/// If `wanted` is not empty, it says which primitives to bake. Bakes with different seeds have different noise.
std::vector<Buffer<float>> bakeVertices(const PosedScene& posedScene, int rays, const JobControl& job,
                                        const std::vector<bool>& wanted = {}, std::uint32_t seed = 0);

} // namespace tessera::inline occlusion
