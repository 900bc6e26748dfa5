#pragma once

#include "images/images.h"

namespace tessera::inline images {

/// The largest picture of the first frame of a Valve texture. It has no pixels if the file is damaged, or in
/// none of DXT1, DXT3, DXT5 and the plain formats with eight bits a channel.
RgbaImage decodeVtf(std::string_view bytes);

/// Version 7.2 with every mipmap, as DXT1, or DXT5 if it has transparency. The picture's sides are
/// powers of two.
std::string encodeVtf(const RgbaImage& image, Content content = Content::Colors);

} // namespace tessera::inline images
