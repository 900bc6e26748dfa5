#pragma once

#include <tessera/mesh.h>

namespace tessera::ui {

/// A boulder of height 1 that stands on the origin with +Y up, and reaches a little below it. `detail` is from 0 to 2,
/// and all three have one outline.
const Mesh& stoneShape(std::uint8_t variant, int detail);

} // namespace tessera::ui
