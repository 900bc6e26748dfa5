#pragma once

#include <tessera/occlusion.h>

namespace tessera::inline occlusion {

// These throw OptionError.

/// If an option is out of range for this model, or contradicts another.
void validate(const OcclusionOptions& options, const Model& model);

void requireOcclusionStrength(double strength);
void requireMoment(const Model& model, int clip, double seconds);

} // namespace tessera::inline occlusion
