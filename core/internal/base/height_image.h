#pragma once

#include <tessera/displace.h>

// Link with Tessera::formats.

namespace tessera {

/// readHeightMap() for a file that is in memory. `name` starts any message.
HeightMap decodeHeightMap(std::string_view bytes, const std::string& name);

} // namespace tessera
