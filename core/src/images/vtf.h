#pragma once

#include "images/pixels.h"

namespace tessera {

/// The largest picture of the first frame of a Valve texture, as RGBA. It has no bytes if the file is damaged, or in
/// none of DXT1, DXT3, DXT5 and the plain formats with eight bits a channel.
Pixels decodeVtf(std::string_view bytes);

/// Version 7.2 with every mipmap, as DXT1, or DXT5 if it has transparency. The picture is RGBA, and its sides are
/// powers of two.
std::string encodeVtf(const Pixels& image, Content content = Content::Colors);

} // namespace tessera
