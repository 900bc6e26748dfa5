#pragma once

#include <tessera/model.h>

namespace tessera::inline models {

/// Multiplies every length in the model: vertices, morph targets, nodes, skins and clips.
void scaleLengths(Model& model, double factor);

/// Gives the same picture by scaling only the root nodes and their keys, so that whatever else hangs from them follows.
void scaleRoots(Model& model, double factor);

} // namespace tessera::inline models
