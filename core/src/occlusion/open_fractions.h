#pragma once

#include <tessera/occlusion.h>

namespace tessera {

/// What bakeOcclusion() multiplies by: for each primitive of each shape in turn, a value for each vertex.
std::vector<Buffer<float>> openFractions(const Model& model, const OcclusionOptions& options, const JobControl& job);

} // namespace tessera
