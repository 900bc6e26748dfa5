#pragma once

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// weldSeams() for a model that is known to be valid.
std::optional<Model> weldSeamsOfValid(const Model& model, std::optional<double> distance, const JobControl& job);

} // namespace tessera::inline subdivision
