#pragma once

#include "pipeline/stage.h"

namespace tessera::inline pipeline {

/// For RefineOptions::simplification, and for sub-models that are over the limits that they are to fit.
void simplifyModel(const Plan& plan, Work& work, const JobControl& job);

} // namespace tessera::inline pipeline
