#pragma once

#include <tessera/image.h>

namespace tessera::inline images {

/// An 8-bit BMP of a picture. One with few enough colours keeps them exactly. If it has transparency, the last
/// colour is kept for the pixels that are less than half opaque, which is how GoldSrc cuts a texture out.
std::string encodePalettedBmp(const RgbaImage& image);

} // namespace tessera::inline images
