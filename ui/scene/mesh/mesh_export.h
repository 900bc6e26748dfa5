#pragma once

#include "scene/mesh/mesh_settings.h"

namespace tessera::ui {

/// One result for each of the settings' budgets, the finest first; with none, just one.
std::vector<RefineResult> refineLevels(const Model& model, const MeshSettings& settings, const RefineOptions& options,
                                       const JobControl& job);

/// Writes one result to `path`, or several beside it as STEM_LOD0, STEM_LOD1 and so on. Returns a report for each.
/// All the files are replaced together, or none is.
std::vector<WriteReport> writeLevels(std::span<const RefineResult> levels, const std::filesystem::path& path,
                                     const WriteOptions& options, const JobControl& job);

/// Of refining and of writing, each once. One that is not true of every level says which it is about.
std::vector<std::string> gatherWarnings(std::span<const RefineResult> levels, std::span<const WriteReport> written);

} // namespace tessera::ui
