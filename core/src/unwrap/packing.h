#pragma once

#include "unwrap/outline.h"

#include <tessera/job.h>

namespace tessera::inline unwrapping {

/// For each chart, the way from its plane into the unit square. All have one scale, and lie apart by gutters that suit
/// an image of that side. Throws OptionError if there are too many for it.
std::vector<glm::dmat3x2> packCharts(std::span<const Outline> outlines, int size, const JobControl& job);

} // namespace tessera::inline unwrapping
