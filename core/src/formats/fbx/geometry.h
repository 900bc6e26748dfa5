#pragma once

#include "formats/fbx/document.h"

namespace tessera::fbx {

/// A mesh of the file, cut into one Mesh for each of its material slots.
struct Geometry {
    struct Part {
        /// Among the materials of a node that shows it.
        std::int32_t slot = 0;
        Mesh mesh;
        /// For each vertex, the file's control point, by which skins and blend shapes go.
        Buffer<std::uint32_t> controlPoints;
    };

    std::size_t controlPoints = 0;
    std::vector<Part> parts;
    /// Of TEXCOORD_0 and so on.
    std::vector<std::string> uvSetNames;
};

/// Without its deformers. Throws FileError, or LimitError.
Geometry readGeometry(Document& document, const Object& object);

} // namespace tessera::fbx
