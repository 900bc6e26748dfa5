#pragma once

#include <tessera/model.h>

namespace tessera::inline models {

/// A linear channel without the keys that interpolation gives to within `tolerance`. That is a distance for a
/// translation, an angle for a rotation, a share of the value for a scale, and a difference for weights. The first and
/// the last key stay.
Channel withFewerKeys(const Channel& channel, double tolerance);

/// Whether every key of a linear channel of a transform is that near to what the node has.
bool holdsRestPose(const Channel& channel, const Node& node, double tolerance);

} // namespace tessera::inline models
