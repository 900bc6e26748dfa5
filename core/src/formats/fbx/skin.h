#pragma once

#include "formats/fbx/geometry.h"
#include "formats/fbx/hierarchy.h"

namespace tessera::fbx {

/// What a geometry's skin deformers say, apart from the node that shows it.
struct Skinning {
    /// A joint of −1 stands for that node, which moves the vertices that no bone does. The matrices start from its
    /// coordinates, and so lack its geometric transform.
    Skin skin;
    /// For each vertex of each part: how far the maker blends to dual quaternions. Empty if it never does.
    std::vector<Buffer<float>> dualQuaternionShares;
};

/// Gives the geometry its influences. Nothing if it has no skin. `node` is the first that shows it. Throws FileError,
/// or LimitError.
std::optional<Skinning> readSkin(Document& document, const Hierarchy& hierarchy, const Object& object, int node,
                                 Geometry& geometry);

/// The furthest that a vertex of a node's shape is from where dual quaternions would put it, at rest and in some frames
/// of each clip.
double dualQuaternionDistance(const Model& model, int node, const Skinning& skinning, const JobControl& job);

} // namespace tessera::fbx
