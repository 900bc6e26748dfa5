#pragma once

#include <string>

namespace tessera::inline models {

/// "rock" and 2 for "rock_LOD2". A name without such an ending stays whole, with −1.
std::pair<std::string, int> splitLevelName(const std::string& name);

} // namespace tessera::inline models
