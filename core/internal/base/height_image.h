#pragma once

#include <tessera/displace.h>

#include <filesystem>

// Link with Tessera::formats.

namespace tessera {

/// readHeightMap() for a file that is in memory. `name` starts any message.
HeightMap decodeHeightMap(std::string_view bytes, const std::string& name);

/// Whether a file is a PNG or a TIFF that can be read as an image, whatever it says of scale or place.
bool isUnsignedImage(const std::filesystem::path& path);

} // namespace tessera
