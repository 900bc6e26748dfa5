#pragma once

#include <tessera/subdivide.h>

namespace tessera {

/// weldSeams() for a model that is known to be valid.
std::optional<Model> weldSeamsOfValid(const Model& model, std::optional<double> distance, const JobControl& job);

} // namespace tessera
