#pragma once

#include "model/mesh_groups.h"

#include <tessera/job.h>

namespace tessera {

/// A copy in which closed shells that touch have vertices of their own, with different values of `shellAttribute`, so
/// that each is smoothed by itself. Nothing if no two touch.
std::optional<Model> withShellsApart(const Model& model, std::span<const MeshGroup> groups, const JobControl& job);

} // namespace tessera
