#pragma once

#include "bake/placed_parts.h"

#include <tessera/unwrap.h>

namespace tessera::inline unwrapping {

/// Throws OptionError unless maps may have that side.
void requireMapSize(int size);

/// With Add, a mesh without normals gets some, which are smooth but where charts meet in a crease.
enum class MissingNormals { Leave, Add };

/// unwrap() for some parts of a valid model.
AtlasReport unwrapParts(Model& model, std::span<const PartPlace> parts, int size, int texCoordSet,
                        MissingNormals normals, const JobControl& job);

} // namespace tessera::inline unwrapping
