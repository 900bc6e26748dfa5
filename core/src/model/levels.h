#pragma once

#include <tessera/pose.h>

namespace tessera::inline models {

/// "rock" and 2 for "rock_LOD2". A name without such an ending stays whole, with −1.
std::pair<std::string, int> splitLevelName(const std::string& name);

/// Of one instance of a node's shape, which is what NodeLod::pixels counts along.
double longestSideOf(const Model& model, int node, const Pose& rest);

/// Of the coarser levels of one node, or with −1 of all.
double verticesOfLevels(const Model& model, int finest);

} // namespace tessera::inline models
