#pragma once

#include "formats/input.h"
#include "formats/output.h"

namespace tessera {

void readObj(Input& input);
void writeObj(const Model& model, Output& output);

} // namespace tessera
