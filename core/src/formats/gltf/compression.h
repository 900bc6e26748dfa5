#pragma once

#include "formats/gltf/container.h"

namespace tessera::gltf {

inline constexpr const char* dracoExtension = "KHR_draco_mesh_compression";

inline bool isMeshopt(std::string_view extension)
{
    return extension == "EXT_meshopt_compression" || extension == "KHR_meshopt_compression";
}

inline bool isCompression(std::string_view extension)
{
    return extension == dracoExtension || isMeshopt(extension);
}

/// The meshopt extension of a buffer or a view, which may be absent.
JsonCursor meshoptOf(const JsonCursor& owner);

/// The bytes of the view that has this extension.
std::string decodeMeshopt(const JsonCursor& extension, std::string_view compressed);

/// Gives the accessors of each primitive that has only Draco data new views, with that data decoded.
void decodeDraco(Input& input, Container& container, GltfSource& source);

} // namespace tessera::gltf
