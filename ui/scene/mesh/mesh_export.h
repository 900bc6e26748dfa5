#pragma once

#include "scene/mesh/mesh_settings.h"

namespace tessera::ui {

/// One result for each of the settings' budgets, the finest first; with none, just one.
std::vector<RefineResult> refineLevels(const Model& model, const MeshSettings& settings, const RefineOptions& options,
                                       const JobControl& job);

} // namespace tessera::ui
