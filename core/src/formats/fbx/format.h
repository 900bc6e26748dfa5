#pragma once

#include "formats/io/input.h"

namespace tessera::inline formats {

/// Through Assimp, which is loaded by the first call.
void readFbx(Input& input);

} // namespace tessera::inline formats
