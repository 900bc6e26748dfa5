#pragma once

#include "formats/io/input.h"
#include "formats/io/output.h"

namespace tessera::inline formats {

void readObj(Input& input);
void writeObj(const Model& model, Output& output);

} // namespace tessera::inline formats
