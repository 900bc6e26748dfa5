#pragma once

#include "formats/io/input.h"
#include "formats/io/output.h"

namespace tessera::inline formats {

void readPly(Input& input);
void writePly(const Model& model, Output& output);

} // namespace tessera::inline formats
