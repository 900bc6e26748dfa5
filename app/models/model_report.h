#pragma once

#include "models/model_outcome.h"
#include "report.h"
#include "scene/mesh/mesh_settings.h"

namespace tessera::app {

/// `advisesScheme` if nobody has chosen one.
void reportOutcome(const ModelOutcome& outcome, const ui::MeshSettings& settings, bool advisesScheme, Report& report);

} // namespace tessera::app
