// Levels of detail, in either LodLayout.

#pragma once

#include "formats/gltf/read_context.h"
#include "formats/gltf/writing/write_context.h"

namespace tessera::gltf {

/// Gives the coarser levels their Node::lod, and hides them. Call it before the nodes outside the scene lose their
/// shapes.
void readLevels(ReadContext& context);

/// Call it once the nodes are in the tree and in its scenes.
void writeLevels(WriteContext& context);

} // namespace tessera::gltf
