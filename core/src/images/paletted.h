#pragma once

#include "images/pixels.h"

namespace tessera {

/// An 8-bit BMP of an RGBA picture. One with few enough colours keeps them exactly. If it has transparency, the last
/// colour is kept for the pixels that are less than half opaque, which is how GoldSrc cuts a texture out.
std::string encodePalettedBmp(const Pixels& image);

} // namespace tessera
