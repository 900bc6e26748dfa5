#pragma once

#include "models/batch.h"
#include "models/model_job.h"
#include "scene/mesh/mesh_settings.h"

namespace tessera::app {

/// --recipe.
Option recipeOption();

struct ModelSettings {
    /// With the model.
    ui::MeshSettings settings;
    /// Whether a saved scene gave some of them.
    bool isSaved = false;
};

/// From a scene that is the input, or else from any recipe, and then from the flags.
ModelSettings readModelSettings(const Arguments& arguments, const BatchContext& batch, ModelJob kind,
                                const JobControl& job, Report& report);

} // namespace tessera::app
