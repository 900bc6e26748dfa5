#pragma once

#include <tessera/occlusion.h>

namespace tessera {

/// Throws OptionError if an option is out of range for this model.
void validate(const OcclusionOptions& options, const Model& model);

} // namespace tessera
