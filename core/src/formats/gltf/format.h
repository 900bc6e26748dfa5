#pragma once

#include "formats/io/input.h"
#include "formats/io/output.h"

namespace tessera::inline formats {

void readGltf(Input& input);
void writeGlb(const Model& model, Output& output);
void writeVrm(const Model& model, Output& output);
void writeGltf(const Model& model, Output& output);

} // namespace tessera::inline formats
