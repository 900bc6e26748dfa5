#pragma once

#include "formats/input.h"
#include "formats/output.h"

namespace tessera {

void readStl(Input& input);
void writeStl(const Model& model, Output& output);

} // namespace tessera
