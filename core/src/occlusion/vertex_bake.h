#pragma once

#include "occlusion/stage.h"

namespace tessera {

/// For each primitive, how open each vertex is, as Cast::meanOfMembers() gives it.
/// If `wanted` is not empty, it says which primitives to bake. Bakes with different seeds have different noise.
std::vector<Buffer<float>> bakeVertices(const Stage& stage, int rays, const JobControl& job,
                                        const std::vector<bool>& wanted = {}, std::uint32_t seed = 0);

} // namespace tessera
