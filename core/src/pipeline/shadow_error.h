#pragma once

#include "subdivide/adaptive/base_faces.h"
#include "subdivide/adaptive/measure.h"
#include "subdivide/options.h"

#include <tessera/occlusion.h>

namespace tessera {

/// How wrong interpolated occlusion is, for the refiner.
struct ShadowGoal {
    std::function<std::unique_ptr<const Measure>(const BaseFaces&, const JobControl&)> prepare;
    /// The distance that a unit of occlusion counts as.
    double weight = 1;
    /// In units of occlusion.
    std::optional<double> tolerance;
};

/// Nothing if triangles are not to follow the shadows.
std::optional<ShadowGoal> shadowGoalFor(const Model& model, const SubdivideOptions& subdivision,
                                        const OcclusionOptions& occlusion);

} // namespace tessera
