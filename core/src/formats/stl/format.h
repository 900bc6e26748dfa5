#pragma once

#include "formats/io/input.h"
#include "formats/io/output.h"

namespace tessera::inline formats {

void readStl(Input& input);
void writeStl(const Model& model, Output& output);

} // namespace tessera::inline formats
