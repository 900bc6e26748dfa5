#pragma once

#include "formats/io/input.h"

namespace tessera {

/// Through Assimp, which is loaded by the first call.
void readFbx(Input& input);

} // namespace tessera
