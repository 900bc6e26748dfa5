#pragma once

#include "scene/loaded_model.h"

namespace tessera::ui {

/// For viewing. Throws as readModel() does. Each texture that is missing or cannot be shown adds a warning.
ModelRef loadModel(const std::string& path, const ReadOptions& options, const JobControl& job, Diagnostics& warnings);

/// For each of the model's materials. A texture that cannot be shown adds a warning, which starts with `path`.
std::vector<MapImages> decodeMaps(const Model& model, const std::string& path, const JobControl& job,
                                  Diagnostics& warnings);

/// Whether it has frames but no triangles, in a format whose animations are files of their own. A folder is taken
/// to hold such files.
bool isAnimationFile(const std::string& path);

} // namespace tessera::ui
