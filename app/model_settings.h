#pragma once

#include "batch.h"
#include "model_job.h"
#include "scene/mesh/mesh_settings.h"

namespace tessera::app {

/// --recipe.
Option recipeOption();

struct ModelSettings {
    /// With the model. For a chain they have no budget, since its own may lie on both sides of the input.
    ui::MeshSettings settings;
    /// Whether a saved scene gave some of them, and the budgets that it has.
    bool isSaved = false;
    ui::Counts savedBudgets;
};

/// From a scene that is the input, or else from any recipe, and then from the flags.
ModelSettings readModelSettings(const Arguments& arguments, const BatchContext& batch, ModelJob kind,
                                const JobControl& job, Report& report);

} // namespace tessera::app
