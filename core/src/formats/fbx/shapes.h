#pragma once

#include "formats/fbx/blend_shapes.h"
#include "formats/fbx/skin.h"

namespace tessera::fbx {

/// A node that shows a mesh, with what moves that.
struct MeshNode {
    /// Into Model::nodes.
    int node;
    const SceneNode* source;
    std::vector<BlendChannel> channels;
    /// Null without a skin.
    std::shared_ptr<const Skinning> skinning;
};

/// Gives the model its shapes, skins and materials, and its nodes their meshes. Throws FileError, or LimitError.
std::vector<MeshNode> readShapes(Document& document, const Hierarchy& hierarchy);

} // namespace tessera::fbx
