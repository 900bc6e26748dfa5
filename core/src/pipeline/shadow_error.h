#pragma once

#include "subdivide/adaptive/base_faces.h"
#include "subdivide/adaptive/measure.h"
#include "subdivide/options.h"

#include <tessera/occlusion.h>

namespace tessera::inline pipeline {

/// How wrong interpolated occlusion is, for the refiner.
std::unique_ptr<const Measure> traceShadows(const BaseFaces& faces, const SubdivideOptions& subdivision,
                                            const OcclusionOptions& occlusion, const JobControl& job);

struct ShadowGoal {
    /// The distance that a unit of occlusion counts as.
    double weight = 1;
    /// In units of occlusion.
    std::optional<double> tolerance;
};

/// Nothing if triangles are not to follow the shadows.
std::optional<ShadowGoal> shadowGoalFor(const Model& model, const SubdivideOptions& subdivision,
                                        const OcclusionOptions& occlusion);

} // namespace tessera::inline pipeline
