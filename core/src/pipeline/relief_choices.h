#pragma once

#include "pipeline/stage.h"

namespace tessera::inline pipeline {

/// What a job's relief comes to where its options leave that open.
struct ReliefChoices {
    ReliefChoices(const Model& model, const RefineOptions& asked);

    /// With the height, the finest detail and the refiner's error filled in, which is how a Plan takes them.
    RefineOptions options;
    /// As chosenError().
    std::optional<double> error;
    /// For a print: the part of that which is left to simplifying.
    std::optional<double> simplifyingError;
};

/// Takes away the triangles that a relief needed only because it could not cross the input's edges.
void simplifyRelief(double maxError, const Plan& plan, Work& work, const JobControl& job);

} // namespace tessera::inline pipeline
