#pragma once

#include "formats/input.h"
#include "formats/output.h"

namespace tessera {

void readPly(Input& input);
void writePly(const Model& model, Output& output);

} // namespace tessera
