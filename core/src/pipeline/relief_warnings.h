#pragma once

#include <tessera/pipeline.h>

namespace tessera {

/// Adds a warning for each reason that the relief is unlikely to be what was meant. `options` have a displacement.
void warnOfRelief(const Model& input, const SubdivideOptions& options, RefineReport& report, const JobControl& job);

} // namespace tessera
