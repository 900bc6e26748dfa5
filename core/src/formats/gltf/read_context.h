#pragma once

#include "formats/gltf/accessors.h"

namespace tessera::gltf {

/// What the parts of the reader share.
struct ReadContext {
    Input& input;
    JsonCursor root;
    const Container& container;
    Accessors accessors;
    GltfSource& source;
    Model& model;
};

/// Whether a primitive is made of triangles, as opposed to points or lines.
bool isSurface(const JsonCursor& primitive);

/// Empty if it is no surface.
Mesh readGeometry(ReadContext& context, const JsonCursor& primitive);

/// Materials, and their images.
void readMaterials(ReadContext& context);

/// Nodes, skins and clips. Shapes come first.
void readRig(ReadContext& context);

/// Fills the source's draft, and notes what the file holds beyond a Model. Comes last.
void keepSource(ReadContext& context);

} // namespace tessera::gltf
