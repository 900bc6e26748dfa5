#pragma once

#include "model/mesh_groups.h"
#include "subdivide/fine_mesh.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// What made the fine meshes. The refiner's come with their corners.
enum class TexCoordsOf { Level, Refiner };

/// Sets the texture coordinates of a smoothing scheme's result. If the options ask for it, they are smoothed as by
/// OpenSubdiv's FVAR_LINEAR_NONE, and otherwise they are projected from the input.
void placeTexCoords(const MeshGroup& group, const SubdivideOptions& options, TexCoordsOf maker,
                    std::span<FineMesh> fine, const JobControl& job);

} // namespace tessera::inline subdivision
