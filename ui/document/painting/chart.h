#pragma once

#include "frame/loaded_image.h"

#include <tessera/sphere.h>

namespace tessera::ui {

/// The built-in texture: a square chart for a decal, and a 2:1 one for a world map. Each is painted once.
ImageRef builtInChart(SphereMapping mapping);

} // namespace tessera::ui
