#pragma once

#include "mesh/weld.h"
#include "model/mesh_groups.h"

#include <tessera/job.h>

namespace tessera::inline subdivision {

/// For each face, a number that differs between closed shells that touch. Empty if none do.
std::vector<std::uint32_t> findTouchingShells(MeshList meshes, const WeldedSurface& welded, const JobControl& job);

/// A copy in which closed shells that touch have vertices of their own, with different values of `shellAttribute`, so
/// that each is smoothed by itself. Nothing if no two touch. `welded` has each group's surface.
std::optional<Model> withShellsApart(const Model& model, std::span<const MeshGroup> groups,
                                     std::span<const WeldedSurface> welded, const JobControl& job);

} // namespace tessera::inline subdivision
