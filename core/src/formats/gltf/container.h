#pragma once

#include "formats/gltf/json_cursor.h"
#include "formats/gltf/source.h"

namespace tessera::gltf {

/// A .glb or .gltf file, taken apart.
struct Container {
    Json tree;
    /// The bytes of each buffer view, which the GltfSource holds.
    std::vector<std::string_view> views;
    std::size_t bufferBytes = 0;
};

/// Also fills the source's storage and images. Compressed geometry is decoded into views. Refuses the required
/// extensions that it does not know.
Container openContainer(Input& input, GltfSource& source);

} // namespace tessera::gltf
