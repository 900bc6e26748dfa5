#pragma once

#include "model/mesh_groups.h"

#include <tessera/subdivide.h>

namespace tessera {

/// Parts with different skins, origins or morph targets are refined apart, yet may meet at rest. This pins each place
/// on such a border that the scheme would move differently on its two sides.
void pinSharedBorders(const Model& model, Scheme scheme, std::span<MeshGroup> groups);

} // namespace tessera
