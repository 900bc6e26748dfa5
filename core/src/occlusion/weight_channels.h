#pragma once

#include <tessera/occlusion.h>

namespace tessera::inline occlusion {

/// Gives a node, whose shape has `ownTargets` morph targets, the weights of further ones: at rest and in every clip.
/// Its own weights play as they did.
void appendWeights(Model& model, int node, std::size_t ownTargets, const Occlusion::Motion& motion);

} // namespace tessera::inline occlusion
