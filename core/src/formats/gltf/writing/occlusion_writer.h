#pragma once

#include "formats/gltf/writing/texture_writer.h"

namespace tessera::gltf {

/// Gives each material that has a bake an occlusion texture, and so too the materials that take its place in other
/// variants. One that would need two different bakes is copied.
void writeBakedOcclusion(WriteContext& context, TextureWriter& textures);

} // namespace tessera::gltf
