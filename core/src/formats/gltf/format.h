#pragma once

#include "formats/input.h"
#include "formats/output.h"

namespace tessera {

void readGltf(Input& input);
void writeGlb(const Model& model, Output& output);
void writeVrm(const Model& model, Output& output);
void writeGltf(const Model& model, Output& output);

} // namespace tessera
