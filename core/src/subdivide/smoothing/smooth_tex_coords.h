#pragma once

#include "model/mesh_groups.h"
#include "subdivide/fine_mesh.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// What made the fine meshes. The refiner's come with their corners.
enum class TexCoordsOf { Level, Refiner };

/// If the options ask for it, replaces every set of a group's texture coordinates by smoothed ones, as OpenSubdiv's
/// FVAR_LINEAR_NONE does.
void smoothTexCoords(const MeshGroup& group, const SubdivideOptions& options, TexCoordsOf maker,
                     std::span<FineMesh> fine, const JobControl& job);

} // namespace tessera::inline subdivision
