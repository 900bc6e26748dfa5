#pragma once

#include "formats/gltf/accessors.h"

namespace tessera::gltf {

/// What the parts of the reader share.
struct Reading {
    Input& input;
    Entry root;
    const Container& container;
    Accessors accessors;
    GltfSource& source;
    Model& model;
};

/// Whether a primitive is made of triangles, as opposed to points or lines.
bool isSurface(const Entry& primitive);

/// Empty if it is no surface.
Mesh readGeometry(Reading& reading, const Entry& primitive);

/// Materials, and the images of their base colours.
void readMaterials(Reading& reading);

/// Nodes, skins and clips. Shapes come first.
void readRig(Reading& reading);

/// Fills the source's draft, and notes what the file holds beyond a Model. Comes last.
void keepSource(Reading& reading);

} // namespace tessera::gltf
