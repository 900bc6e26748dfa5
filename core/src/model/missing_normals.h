#pragma once

#include <tessera/model.h>

namespace tessera::inline models {

/// addMissingNormals() for a valid model, with another angle.
void addMissingNormals(Model& model, double creaseAngle);

} // namespace tessera::inline models
