#pragma once

#include "formats/io/input.h"

namespace tessera::inline formats {

void readFbx(Input& input);

} // namespace tessera::inline formats
