#pragma once

#include "formats/fbx/shapes.h"

namespace tessera::fbx {

/// Gives the model a clip for each take that moves a node or a blend shape. Throws FileError, or LimitError.
void bakeClips(Document& document, const Hierarchy& hierarchy, std::span<const MeshNode> meshes,
               const std::deque<Take>& takes);

} // namespace tessera::fbx
