#pragma once

#include "pipeline/stage.h"

namespace tessera::inline pipeline {

/// The model with the choices of RefineOptions::bodies, or nothing if it is so already. `row` is the destination's.
/// Throws OptionError.
std::optional<Model> withChosenBodies(const Model& model, const RefineOptions& options, const FormatRow& row);

/// A stage that says so if the destination will hold choices that are only hidden.
void warnOfHiddenBodies(const Plan& plan, Work& work, const JobControl& job);

} // namespace tessera::inline pipeline
