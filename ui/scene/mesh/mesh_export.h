#pragma once

#include "scene/mesh/mesh_settings.h"

// The window's export and the commands both go through these, and so write the same bytes.

namespace tessera::ui {

/// The results that the settings ask for, the finest first. They have measures only if the settings make a chain.
LodChain makeLevels(const Model& model, const MeshSettings& settings, RefineOptions options, const JobControl& job);

std::vector<WriteReport> writeLevels(const LodChain& made, const MeshSettings& settings,
                                     const std::filesystem::path& path, const WriteOptions& options,
                                     const JobControl& job);

} // namespace tessera::ui
