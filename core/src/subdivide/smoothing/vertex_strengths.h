#pragma once

#include "model/mesh_groups.h"

#include <tessera/subdivide.h>

namespace tessera::inline subdivision {

/// Sets MeshGroup::vertexStrengths, so that a smoothing scheme moves no point further than the options' largest
/// deviation. The groups have their pins.
void limitVertexStrengths(const Model& model, std::span<MeshGroup> groups, const SubdivideOptions& options,
                          const JobControl& job);

} // namespace tessera::inline subdivision
